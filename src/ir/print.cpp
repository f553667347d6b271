#include "ir/print.hpp"

#include <fmt/core.h>

#include <array>

#include "ir/ops.hpp"

namespace pulo::ir {
namespace {

constexpr std::size_t most_data_shown = 16;

std::string_view letter_of(Type type) { return type == Type::word ? "w" : type == Type::byte ? "b" : "-"; }

std::string print_operand(const Module& module, const Function& function, ValueId value) {
    const Instruction& instruction = function.values[value];
    switch (instruction.op) {
        case Op::constant: return std::to_string(instruction.number);
        case Op::parameter: return fmt::format("p{}", instruction.number);
        case Op::address: return fmt::format("&{}+{}", module.globals[instruction.global].name, instruction.number);
        default: return fmt::format("v{}", index(value));
    }
}

std::string print_targets(const Block& block) {
    std::string text;
    for (std::size_t edge = 0; edge < block.successors.size(); ++edge) {
        text += edge == 0 ? " -> " : ", ";
        if (edge < block.cases.size()) text += fmt::format("{}: ", block.cases[edge]);
        text += fmt::format("b{}", index(block.successors[edge]));
    }
    return text;
}

std::string print_global(const Module& module, const Global& global) {
    std::string text = fmt::format("{} {}:{}", global.constant ? "const" : "var", global.name, letter_of(global.type));
    if (global.length != 1) text += fmt::format("[{}]", global.length);
    if (global.group != 0) text += fmt::format(" group {}", global.group);
    if (global.observed) text += " observed";
    if (global.exposed) text += " exposed";
    if (global.at) text += fmt::format(" at {:#06x}", *global.at);
    for (std::size_t at = 0; at < global.initial.size() && at < most_data_shown; ++at) {
        const Datum& datum = global.initial[at];
        text += at == 0 ? " = " : ", ";
        if (datum.base) text += fmt::format("{}&{}+", datum.high ? ">" : "", module.globals[*datum.base].name);
        text += std::to_string(datum.number);
    }
    return text + (global.initial.size() > most_data_shown ? ", ...\n" : "\n");
}

}  // namespace

std::string_view name_of(Op op) {
    constexpr auto names = std::to_array<std::string_view>({"constant",
                                                            "parameter",
                                                            "address",
                                                            "phi",
                                                            "add",
                                                            "subtract",
                                                            "multiply",
                                                            "divide_unsigned",
                                                            "remainder_unsigned",
                                                            "bit_and",
                                                            "bit_or",
                                                            "bit_xor",
                                                            "shift_left",
                                                            "shift_right_unsigned",
                                                            "shift_right_signed",
                                                            "equal",
                                                            "not_equal",
                                                            "less_unsigned",
                                                            "at_least_unsigned",
                                                            "less_signed",
                                                            "at_least_signed",
                                                            "low",
                                                            "high",
                                                            "pair",
                                                            "load",
                                                            "store",
                                                            "peek",
                                                            "poke",
                                                            "call",
                                                            "check",
                                                            "jump",
                                                            "branch",
                                                            "select",
                                                            "leave"});
    static_assert(names.size() == index(Op::leave) + 1);
    return names[index(op)];
}

std::string print(const Module& module, const Function& function, ValueId value) {
    const Instruction& instruction = function.values[value];
    std::string text;
    if (instruction.type != Type::none) text = fmt::format("v{}:{} = ", index(value), letter_of(instruction.type));
    text += name_of(instruction.op);
    if (names_global(instruction.op)) text += " " + module.globals[instruction.global].name;
    if (instruction.op == Op::call) text += " " + module.functions[instruction.callee].name;
    for (std::size_t at = 0; at < instruction.operands.size(); ++at) {
        text += (at == 0 ? " " : ", ") + print_operand(module, function, instruction.operands[at]);
    }
    return text;
}

std::string print(const Module& module, const Function& function) {
    std::string text = fmt::format("{}{} {}(", function.exported ? "export " : "",
                                   function.external ? "external" : "function", function.name);
    for (const Type type : function.parameters) text += letter_of(type);
    text += function.result == Type::none ? ")\n" : fmt::format("):{}\n", letter_of(function.result));
    for (const BlockId id : function.blocks.ids()) {
        const Block& block = function.blocks[id];
        text += fmt::format("  b{}:", index(id));
        if (!block.predecessors.empty()) text += " from";
        for (const BlockId from : block.predecessors) text += fmt::format(" b{}", index(from));
        for (const ValueId value : block.code) text += "\n    " + print(module, function, value);
        text += print_targets(block) + "\n";
    }
    return text;
}

std::string print(const Module& module) {
    std::string text;
    for (const Global& global : module.globals) text += print_global(module, global);
    for (const Function& function : module.functions) text += "\n" + print(module, function);
    return text;
}

}  // namespace pulo::ir
