#include "front/model/make.hpp"

#include "base/text.hpp"

namespace pulo::front::make {

using Kind = Expression::Kind;

namespace {

/// A part of a constant table is its value, unless that is a table too.
Expression folded(Expression part) {
    const Expression* known = part.type->holds_array() ? nullptr : constant_at(part);
    if (known != nullptr) return *known;
    return part;
}

Statement advance(const Types& types, const Expression& counter) {
    return assign(counter, binary(types, Operator::add, counter, number(counter.type, 1, counter.span)));
}

Statement stop_at(const Types& types, const Expression& counter, Expression bound) {
    return when(binary(types, Operator::at_least, counter, std::move(bound)), {{Statement::Kind::stop, counter.span}});
}

}  // namespace

Expression number(const Type* type, std::int64_t value, Span span) {
    return {.type = type, .span = span, .number = type->is_scalar() ? type->wrap(value) : value};
}

Expression member(Owner* owner, Span span) {
    return {.type = owner->root->member_type, .span = span, .number = owner->id, .owner = owner};
}

Expression zero(const Type* type, Span span) {
    if (type->kind != Type::Kind::record && type->kind != Type::Kind::view) return number(type, 0, span);
    Expression record = node(Kind::record, type, span);
    for (const Type::Field& one : type->fields) record.operands.push_back(zero(one.type, span));
    return record;
}

Expression local(const Local* local, Span span) {
    return {.kind = Kind::local, .type = local->type, .span = span, .local = local};
}

Expression global(Global* global, Span span) {
    return {.kind = Kind::global, .type = global->type, .span = span, .global = global};
}

Expression field(Expression record, std::size_t position) {
    const Type* type = record.type->fields[position].type;
    if (record.kind == Kind::record && !has_effects(record)) return std::move(record.operands[position]);
    if (record.kind == Kind::text && position == 1) {
        return number(type, static_cast<std::int64_t>(code_points(record.text).size()), record.span);
    }
    Expression part = node(Kind::field, type, record.span);
    part.number = static_cast<std::int64_t>(position);
    part.operands.push_back(std::move(record));
    return folded(std::move(part));
}

Expression element(Program& program, Expression sequence, Expression index) {
    const Type* type = sequence.type->element;
    const Span span = sequence.span;
    Expression part = node(Kind::index, type, span, stored(program, std::move(sequence)), std::move(index));
    return folded(std::move(part));
}

Expression checked(Expression index, std::int64_t length) {
    Expression made{.kind = Kind::checked, .type = index.type, .span = index.span, .number = length};
    made.operands.push_back(std::move(index));
    return made;
}

Expression convert(Expression scalar, const Type* type) {
    if (scalar.type == type || scalar.is_error()) return scalar;
    if (scalar.is_number()) return number(type, scalar.number, scalar.span);
    const Span span = scalar.span;
    return node(Kind::convert, type, span, std::move(scalar));
}

Expression binary(const Types& types, Operator op, Expression left, Expression right) {
    const Type* type = is_comparison(op) ? types.truth : left.type;
    const Span span = left.span;
    if (left.is_number() && right.is_number()) return number(type, calculate(op, left.number, right.number), span);
    Expression result = node(Kind::binary, type, span, std::move(left), std::move(right));
    result.op = op;
    return result;
}

Expression logical(Kind both_or_either, Expression left, Expression right) {
    const auto decides = [&](const Expression& side) { return (side.number != 0) == (both_or_either == Kind::either); };
    if (left.is_number()) return decides(left) ? std::move(left) : std::move(right);
    if (right.is_number() && !decides(right)) return left;
    if (right.is_number() && !has_effects(left)) return right;
    const Type* type = left.type;
    const Span span = left.span;
    return node(both_or_either, type, span, std::move(left), std::move(right));
}

Expression opposite(const Types& types, Expression truth) {
    Expression no = number(types.truth, 0, truth.span);
    return binary(types, Operator::equal, std::move(truth), std::move(no));
}

Expression choice(Expression condition, Expression yes, Expression no) {
    if (condition.is_number()) return condition.number != 0 ? std::move(yes) : std::move(no);
    const Type* type = yes.type;
    const Span span = condition.span;
    return node(Kind::choice, type, span, std::move(condition), std::move(yes), std::move(no));
}

Expression call(Function* function, std::vector<Expression> arguments, Span span) {
    return {.kind = Kind::call,
            .type = function->type,
            .span = span,
            .operands = std::move(arguments),
            .function = function};
}

Expression stored(Program& program, Expression value, const std::string& name) {
    if (value.kind != Kind::list && !(value.kind == Kind::record && value.type->holds_array())) return value;
    auto* table = program.add<Global>(name, value.span, nullptr);
    table->type = value.type;
    table->constant = true;
    table->progress = Symbol::Progress::done;
    table->initial = std::move(value);
    return global(table, table->span);
}

Expression view(Program& program, Expression array) {
    Types& types = program.types;
    const Type* type = types.view_of(array.type->element);
    const Span span = array.span;
    if (array.type->length == 0) return zero(type, span);
    Expression length = number(types.i16, array.type->length, span);
    return node(Kind::record, type, span, node(Kind::address, types.u16, span, stored(program, std::move(array))),
                std::move(length));
}

Statement declare(const Local* local, Expression value) {
    const Span span = value.span;
    Statement made = statement(Statement::Kind::declare, span, std::move(value));
    made.local = local;
    return made;
}

Statement bind(const Local* local, Expression place) {
    Statement made = declare(local, std::move(place));
    made.kind = Statement::Kind::bind;
    return made;
}

Statement assign(Expression place, Expression value) {
    const Span span = place.span;
    return statement(Statement::Kind::assign, span, std::move(place), std::move(value));
}

Statement when(Expression condition, Block body) {
    Statement made = group(condition.span, std::move(body));
    made.arms[0].tests.push_back(std::move(condition));
    return made;
}

Block count_until(Program& program, const Local* counter, Expression first, Expression end, Block body) {
    const Expression now = local(counter, first.span);
    Block step = block(advance(program.types, now), stop_at(program.types, now, std::move(end)));
    return block(declare(counter, std::move(first)), loop(now.span, std::move(body), std::move(step)));
}

Block count_to(Program& program, const Local* counter, Expression first, Expression last, Block body) {
    if (last.is_number() && last.number < counter->type->most()) {
        ++last.number;
        return count_until(program, counter, std::move(first), std::move(last), std::move(body));
    }
    const Expression now = local(counter, first.span);
    Block step = block(stop_at(program.types, now, std::move(last)), advance(program.types, now));
    return block(declare(counter, std::move(first)), loop(now.span, std::move(body), std::move(step)));
}

Block count_indexes(Program& program, const Local* counter, std::uint32_t length, Block body, Span span) {
    if (length == 0) return {};
    return count_to(program, counter, number(counter->type, 0, span), number(counter->type, length - 1, span),
                    std::move(body));
}

const Local* index_for(Program& program, std::uint32_t length) {
    return program.add_local(program.types.u8->fits(length - 1) ? program.types.u8 : program.types.u16);
}

Statement loop(Span span, Block body, Block step) {
    Statement made = statement(Statement::Kind::loop, span);
    made.arms.push_back({{}, std::move(body)});
    made.arms.push_back({{}, std::move(step)});
    return made;
}

Statement group(Span span, Block body) {
    Statement made = statement(Statement::Kind::choose, span);
    made.arms.push_back({{}, std::move(body)});
    return made;
}

}  // namespace pulo::front::make
