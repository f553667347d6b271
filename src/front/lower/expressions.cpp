#include <array>

#include "base/bytes.hpp"
#include "front/lower/lowering.hpp"
#include "front/model/make.hpp"

namespace pulo::front {
namespace {

using ir::Op;

struct Operation {
    Op on_unsigned;
    Op on_signed;
    bool swapped = false;
};

/// By `Operator`.
constexpr std::array<Operation, 16> operations = {{
    {Op::add, Op::add},
    {Op::subtract, Op::subtract},
    {Op::multiply, Op::multiply},
    {Op::divide_unsigned, Op::divide_unsigned},
    {Op::remainder_unsigned, Op::remainder_unsigned},
    {Op::bit_and, Op::bit_and},
    {Op::bit_or, Op::bit_or},
    {Op::bit_xor, Op::bit_xor},
    {Op::shift_left, Op::shift_left},
    {Op::shift_right_unsigned, Op::shift_right_signed},
    {Op::equal, Op::equal},
    {Op::not_equal, Op::not_equal},
    {Op::less_unsigned, Op::less_signed},
    {Op::at_least_unsigned, Op::at_least_signed, true},
    {Op::less_unsigned, Op::less_signed, true},
    {Op::at_least_unsigned, Op::at_least_signed},
}};

bool is_negation(const Expression& expression) {
    return expression.kind == Expression::Kind::binary && expression.op == Operator::equal &&
           expression.operands[0].type->kind == Type::Kind::truth && expression.operands[1].is_number() &&
           expression.operands[1].number == 0;
}

}  // namespace

Lowering::Values Lowering::values_of(const Expression& expression) {
    const std::vector<Expression>& operands = expression.operands;
    const ir::Type type = ir_type(*expression.type);
    if (!is_within_limits())
        return Values(std::max<std::size_t>(expression.type->leaf_count, 1), out_.constant(type, 0));
    switch (expression.kind) {
        case Expression::Kind::number: return {out_.constant(type, expression.number)};
        case Expression::Kind::text:
            return {value_of(builder_.storage.text_address(expression), ir::Type::word),
                    value_of(make::field(expression, 1))};
        case Expression::Kind::record: {
            Values leaves;
            for (const Expression& field : operands) {
                for (const ir::ValueId leaf : values_of(field)) leaves.push_back(leaf);
            }
            return leaves;
        }
        case Expression::Kind::address:
            return {is_constant(expression) ? value_of(builder_.storage.datum(expression), type)
                                            : address_of(operands[0])};
        case Expression::Kind::slice: return lower_slice(expression);
        case Expression::Kind::checked: {
            const ir::ValueId position = value_of(operands[0]);
            if (builder_.program.options.target != Target::host) return {position};
            const ir::ValueId word = out_.resize(position, ir::Type::word, expression.type->is_signed());
            check(word, out_.constant(ir::Type::word, expression.number), expression.span);
            return {position};
        }
        case Expression::Kind::convert:
            return {out_.resize(value_of(operands[0]), type, operands[0].type->is_signed())};
        case Expression::Kind::binary: return {lower_binary(expression)};
        case Expression::Kind::both:
        case Expression::Kind::either:
            return lower_choice(expression, make::number(types_.truth, 1, {}), make::number(types_.truth, 0, {}));
        case Expression::Kind::choice: return lower_choice(operands[0], operands[1], operands[2]);
        case Expression::Kind::with:
            locals_[expression.local] = {.values = values_of(operands[0])};
            return values_of(operands[1]);
        case Expression::Kind::poke: {
            const ir::ValueId address = value_of(operands[0]);
            out_.emit({.op = Op::poke, .operands = {value_of(operands[1]), address}});
            return {};
        }
        case Expression::Kind::call: return lower_call(expression);
        default: return load(place_of(expression), *expression.type);
    }
}

ir::ValueId Lowering::word_of(const Expression& expression) {
    return out_.resize(value_of(expression), ir::Type::word, expression.type->is_signed());
}

ir::ValueId Lowering::value_of(const ir::Datum& datum, ir::Type type) {
    return datum.base ? out_.address(*datum.base, datum.number) : out_.constant(type, datum.number);
}

ir::ValueId Lowering::lower_binary(const Expression& expression) {
    const Operation& operation = operations.at(index(expression.op));
    const ir::ValueId left = value_of(expression.operands[0]);
    const ir::ValueId right = value_of(expression.operands[1]);
    const Op op = expression.operands[0].type->is_signed() ? operation.on_signed : operation.on_unsigned;
    return operation.swapped ? out_.apply(op, right, left) : out_.apply(op, left, right);
}

Lowering::Values Lowering::lower_choice(const Expression& condition, const Expression& yes, const Expression& no) {
    std::array<Label, 2> sides{out_.label(), out_.label()};
    Label after = out_.label();
    const std::size_t count = after.variable_count;
    branch_on(condition, sides[0], sides[1]);
    for (std::size_t side = 0; side < sides.size(); ++side) {
        out_.enter(sides.at(side));
        if (!out_.is_reachable()) continue;
        // The result travels as extra variables.
        for (const ir::ValueId leaf : values_of(side == 0 ? yes : no)) out_.variables.push_back(leaf);
        after.variable_count = out_.variables.size();
        out_.jump(after);
    }
    out_.enter(after);
    Values result(out_.variables.begin() + static_cast<std::ptrdiff_t>(count), out_.variables.end());
    out_.variables.resize(count);
    return result;
}

Lowering::Values Lowering::lower_call(const Expression& call) {
    ir::Instruction instruction{.op = Op::call, .callee = builder_.id_of(*call.function), .span = call.span};
    for (const Expression& argument : call.operands) {
        for (const ir::ValueId leaf : values_of(argument)) instruction.operands.push_back(leaf);
    }
    const std::vector<Leaf> leaves = leaves_of(*call.type);
    if (!leaves.empty()) instruction.type = ir_type(*leaves[0].type);
    Values result{out_.emit(std::move(instruction))};
    for (std::size_t n = 1; n < leaves.size(); ++n) {
        result.push_back(out_.emit(access(Op::load, builder_.result_row(*call.function, n), {})));
    }
    return result;
}

Lowering::Values Lowering::lower_slice(const Expression& slice) {
    const Values view = values_of(slice.operands[0]);
    const ir::ValueId first = value_of(slice.operands[1]);
    const ir::ValueId end = value_of(slice.operands[2]);
    const ir::ValueId one = out_.constant(ir::Type::word, 1);
    check(end, out_.apply(Op::add, view[1], one), slice.operands[2].span, true);
    check(first, out_.apply(Op::add, end, one), slice.operands[1].span, true);
    return {offset_by(view[0], first, size_of(*slice.type->element)), out_.apply(Op::subtract, end, first)};
}

void Lowering::branch_on(const Expression& condition, Label& yes, Label& no) {
    if (!out_.is_reachable()) return;
    if (is_negation(condition)) return branch_on(condition.operands[0], no, yes);
    const bool both = condition.kind == Expression::Kind::both;
    if (!both && condition.kind != Expression::Kind::either) return out_.branch(value_of(condition), yes, no);
    Label undecided = out_.label();
    branch_on(condition.operands[0], both ? undecided : yes, both ? no : undecided);
    out_.enter(undecided);
    branch_on(condition.operands[1], yes, no);
}

/// The `number` of the check says whether the index is the start or end of a slice, for which the message differs.
void Lowering::check(ir::ValueId index, ir::ValueId length, Span span, bool is_bound) {
    if (builder_.program.options.target != Target::host) return;
    out_.emit({.op = Op::check, .number = low_word(is_bound ? 1 : 0), .operands = {index, length}, .span = span});
}

}  // namespace pulo::front
