#include "opt/builder.hpp"

#include "ir/build.hpp"
#include "ir/evaluate.hpp"
#include "ir/ops.hpp"

namespace pulo::opt {
namespace {

std::uint32_t constant_key(Type type, std::uint16_t number) { return number + (type == Type::word ? 0x10000U : 0U); }

}  // namespace

Term Builder::term(ValueId value) const {
    const Instruction& instruction = function_.values[value];
    if (instruction.operands.empty()) return {instruction.op, instruction.type, value, value};
    return {instruction.op, instruction.type, instruction.operands.front(), instruction.operands.back()};
}

std::optional<std::uint16_t> Builder::number(ValueId value) const { return ir::constant_of(function_, value); }

ValueId Builder::constant(Type type, int number) {
    if (constants_.empty()) {
        for (const ValueId value : function_.values.ids()) {
            const Instruction& known = function_.values[value];
            if (known.op == Op::constant) constants_.try_emplace(constant_key(known.type, known.number), value);
        }
    }
    const auto wrapped = static_cast<std::uint16_t>(number & ir::mask_of(type));
    const auto [entry, is_new] = constants_.try_emplace(constant_key(type, wrapped));
    if (is_new) entry->second = ir::constant(function_, type, wrapped);
    return entry->second;
}

ValueId Builder::emit(Instruction instruction) {
    if (instruction.span.file == FileId::none) instruction.span = span_;
    const bool floats = ir::is_floating(instruction.op);
    const ValueId value = function_.values.add(std::move(instruction));
    if (!floats) made_.push_back(value);
    return value;
}

ValueId Builder::compute(Op op, ValueId a, ValueId b) {
    const bool takes_one = op == Op::low || op == Op::high;
    const Type result = op == Op::pair ? Type::word : takes_one || ir::is_comparison(op) ? Type::byte : type(a);
    const std::optional<std::uint16_t> left = number(a);
    const std::optional<std::uint16_t> right = number(b);
    if (left && right) return constant(result, ir::evaluate(op, type(a), *left, *right));
    return emit({.op = op, .type = result, .operands = takes_one ? std::vector{a} : std::vector{a, b}});
}

ValueId Builder::sign_extend(ValueId byte) {
    return compute(Op::pair, byte, compute(Op::shift_right_signed, byte, constant(Type::byte, 7)));
}

void Builder::place_last(BlockId block) {
    std::vector<ValueId>& code = function_.blocks[block].code;
    for (const ValueId value : made_) {
        Span& span = function_.values[value].span;
        if (span.file == FileId::none) span = function_.values[code.back()].span;
    }
    code.insert(code.end() - 1, made_.begin(), made_.end());
    made_.clear();
}

void Builder::replace(ValueId old_value, ValueId new_value) {
    replacements_.set(old_value, new_value);
    changed_ = true;
}

void Builder::refresh(ValueId value) {
    for (ValueId& operand : function_.values[value].operands) operand = replacements_(operand);
}

void Builder::finish_block(BlockId block) {
    const auto is_phi = [&](ValueId value) { return function_.values[value].op == Op::phi; };
    if (!std::is_partitioned(made_.begin(), made_.end(), is_phi)) {
        std::stable_partition(made_.begin(), made_.end(), is_phi);
    }
    function_.blocks[block].code.assign(made_.begin(), made_.end());
    made_.clear();
}

}  // namespace pulo::opt
