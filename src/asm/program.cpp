#include "asm/program.hpp"

namespace pulo::assembly {
namespace {

std::int64_t divide_down(std::int64_t left, std::int64_t right) {
    if (right == 0) return 0;
    const bool rounded_up = left % right != 0 && (left < 0) != (right < 0);
    return left / right - (rounded_up ? 1 : 0);
}

std::int64_t calculate_wide(Formula::Operator operation, std::int64_t left, std::int64_t right) {
    using enum Formula::Operator;
    const std::int64_t count = right < 0 || right > 32 ? 32 : right;
    switch (operation) {
        case add: return left + right;
        case subtract: return left - right;
        case multiply: return left * right;
        case divide: return divide_down(left, right);
        case remainder: return left - divide_down(left, right) * right;
        case shift_left: return left << count;
        case shift_right: return left >> count;
        case bit_and: return left & right;
        case bit_or: return left | right;
        case bit_xor: return left ^ right;
        case equal: return left == right ? 1 : 0;
        case not_equal: return left != right ? 1 : 0;
        case less: return left < right ? 1 : 0;
        case at_most: return left <= right ? 1 : 0;
        case greater: return left > right ? 1 : 0;
        case at_least: return left >= right ? 1 : 0;
    }
    return 0;
}

}  // namespace

std::int32_t calculate(Formula::Operator operation, std::int32_t left, std::int32_t right) {
    return static_cast<std::int32_t>(calculate_wide(operation, left, right));
}

SymbolId Program::global(std::string_view name) {
    if (const auto known = find_global(name)) return *known;
    return globals_[std::string(name)] = local(std::string(name));
}

std::optional<SymbolId> Program::find_global(std::string_view name) const {
    const auto found = globals_.find(name);
    return found == globals_.end() ? std::nullopt : std::optional(found->second);
}

SymbolId Program::local(std::string name) { return symbols.add({.name = std::move(name)}); }

void Program::define(SymbolId symbol, Value value) { symbols[symbol].formula = Formula{.left = value}; }

}  // namespace pulo::assembly
