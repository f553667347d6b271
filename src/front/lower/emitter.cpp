#include "front/lower/emitter.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "ir/build.hpp"
#include "ir/evaluate.hpp"

namespace pulo::front {

using ir::Op;

Emitter::Emitter(ir::Function& function) : span(function.span), function_(function), block_(function.blocks.add({})) {}

ir::ValueId Emitter::constant(ir::Type type, std::int64_t number) {
    return ir::constant(function_, type, low_word(number & ir::mask_of(type)));
}

ir::ValueId Emitter::address(ir::GlobalId global, std::uint16_t offset) {
    return function_.values.add({.op = Op::address, .type = ir::Type::word, .number = offset, .global = global});
}

ir::ValueId Emitter::parameter(ir::Type type) {
    function_.parameters.push_back(type);
    return function_.values.add(
        {.op = Op::parameter, .type = type, .number = static_cast<std::uint16_t>(function_.parameters.size() - 1)});
}

ir::ValueId Emitter::emit(ir::Instruction instruction) {
    if (instruction.span.file == FileId::none) instruction.span = span;
    if (instruction.op == Op::call) carried_ += variables.size() + instruction.operands.size();
    return ir::append(function_, *block_, std::move(instruction));
}

ir::ValueId Emitter::apply(Op op, ir::ValueId a, std::optional<ir::ValueId> b) {
    const ir::Type type = op == Op::pair ? ir::Type::word : op >= Op::equal ? ir::Type::byte : type_of(a);
    const ir::Instruction& first = function_.values[a];
    const ir::Instruction& second = function_.values[b.value_or(a)];
    if (first.op == Op::constant && second.op == Op::constant)
        return constant(type, ir::evaluate(op, first.type, first.number, second.number));
    return emit({.op = op, .type = type, .operands = b ? Values{a, *b} : Values{a}});
}

ir::ValueId Emitter::resize(ir::ValueId value, ir::Type type, bool is_signed) {
    if (type_of(value) == type) return value;
    if (type == ir::Type::byte) return apply(Op::low, value);
    const ir::ValueId high =
        is_signed ? apply(Op::shift_right_signed, value, constant(ir::Type::byte, 7)) : constant(ir::Type::byte, 0);
    return apply(Op::pair, value, high);
}

std::size_t Emitter::operations() const {
    constexpr std::size_t carried_per_operation = 8;
    return function_.values.size() + function_.blocks.size() + carried_ / carried_per_operation;
}

void Emitter::arrive(Label& label) {
    carried_ += label.variable_count;
    if (!label.block) label.block = function_.blocks.add({});
    ir::add_edge(function_, *block_, *label.block);
    label.arrivals.emplace_back(variables.begin(),
                                variables.begin() + static_cast<std::ptrdiff_t>(label.variable_count));
}

void Emitter::jump(Label& to) {
    if (!block_) return;
    emit({.op = Op::jump});
    arrive(to);
    block_.reset();
}

void Emitter::branch(ir::ValueId condition, Label& yes, Label& no) {
    const ir::Instruction& test = function_.values[condition];
    if (test.op == Op::constant) return jump(test.number != 0 ? yes : no);
    ++branches_;
    emit({.op = Op::branch, .operands = {condition}});
    arrive(yes);
    arrive(no);
    block_.reset();
}

void Emitter::select(ir::ValueId subject, const std::vector<std::uint8_t>& cases, const std::vector<Label*>& targets) {
    if (cases.empty()) return jump(*targets.back());
    branches_ += cases.size();
    emit({.op = Op::select, .operands = {subject}});
    function_.blocks[*block_].cases = cases;
    for (Label* target : targets) arrive(*target);
    block_.reset();
}

void Emitter::leave(Values result) {
    emit({.op = Op::leave, .operands = std::move(result)});
    block_.reset();
}

void Emitter::enter(Label& label) {
    jump(label);
    block_ = label.block;
    variables.resize(label.variable_count);
    if (!block_) return;
    variables = label.arrivals[0];
    for (std::size_t n = 0; n < variables.size(); ++n) {
        const auto agrees = [&](const Values& arrival) { return arrival[n] == variables[n]; };
        if (std::all_of(label.arrivals.begin(), label.arrivals.end(), agrees)) continue;
        Values operands;
        for (const Values& arrival : label.arrivals) operands.push_back(arrival[n]);
        variables[n] = emit({.op = Op::phi, .type = type_of(variables[n]), .operands = std::move(operands)});
    }
}

Emitter::Label Emitter::begin_loop(const std::vector<std::size_t>& changing) {
    Label head = label();
    enter(head);
    for (const std::size_t n : changing)
        variables[n] = emit({.op = Op::phi, .type = type_of(variables[n]), .operands = {variables[n]}});
    return head;
}

void Emitter::end_loop(Label& head, const std::vector<std::size_t>& changing) {
    if (!block_) return;
    for (std::size_t phi = 0; phi < changing.size(); ++phi) {
        function_.values[function_.blocks[*head.block].code[phi]].operands.push_back(variables[changing[phi]]);
    }
    jump(head);
}

}  // namespace pulo::front
