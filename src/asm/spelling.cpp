#include "asm/spelling.hpp"

#include <fmt/core.h>

namespace pulo::assembly {
namespace {

constexpr std::int32_t largest_decimal = 255;

std::string spell_value(const Value& value, const Program& program);

std::string spell_symbol(SymbolId id, const Program& program) {
    const Symbol& symbol = program.symbols[id];
    if (!symbol.name.empty()) return symbol.name;
    if (!symbol.formula) return fmt::format(".{}", index(id));
    return fmt::format("({} {} {})", spell_value(symbol.formula->left, program),
                       operator_names[index(symbol.formula->operation)], spell_value(symbol.formula->right, program));
}

std::string spell_offset(std::int32_t offset) {
    return offset == 0 ? "" : fmt::format(" {} {}", offset < 0 ? '-' : '+', std::abs(std::int64_t{offset}));
}

std::string spell_value(const Value& value, const Program& program) {
    std::string whole;
    if (value.is_number()) {
        whole = value.offset > largest_decimal ? fmt::format("0x{:04X}", value.offset) : std::to_string(value.offset);
    } else {
        whole = spell_symbol(value.symbol, program) + spell_offset(value.offset);
    }
    return value.half == Half::whole ? whole : fmt::format("{}({})", value.half == Half::low ? "low" : "high", whole);
}

std::string spell_operand(const Operand& operand, const Program& program) {
    const Value& value = operand.value;
    const auto displaced = [&] {
        return std::string(register_names[index(operand.reg)]) +
               (value.is_number() ? spell_offset(value.offset) : " + " + spell_value(value, program));
    };
    switch (operand.kind) {
        case Operand::Kind::none: return "";
        case Operand::Kind::reg: return displaced();
        case Operand::Kind::indirect: return "(" + displaced() + ")";
        case Operand::Kind::immediate: return spell_value(value, program);
        case Operand::Kind::memory: return "(" + spell_value(value, program) + ")";
        case Operand::Kind::condition: return std::string(condition_names[index(operand.condition)]);
        case Operand::Kind::stack: return value == number(0) ? "sp + 0" : displaced();
    }
    return "";
}

}  // namespace

std::string to_text(const Instruction& instruction, const Program& program) {
    const auto& [first, second] = instruction.operands;
    if (instruction.mnemonic == Mnemonic::label) return spell_operand(first, program) + ":";
    std::string text(mnemonic_names[index(instruction.mnemonic)]);
    if (first.kind != Operand::Kind::none) text += " " + spell_operand(first, program);
    if (second.kind != Operand::Kind::none) text += ", " + spell_operand(second, program);
    return text;
}

}  // namespace pulo::assembly
