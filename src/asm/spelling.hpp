// How mnemonics, registers, conditions and operators are written.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "asm/program.hpp"

namespace pulo::assembly {

// Each list is in the order of its enum.
// clang-format off
inline constexpr std::string_view mnemonic_names[] = {
    "adc", "add", "and", "bit", "call", "ccf", "cp", "cpl", "daa", "dec", "di", "ei", "halt", "inc", "jp", "jr", "ld",
    "nop", "or", "pop", "push", "res", "ret", "reti", "rl", "rla", "rlc", "rlca", "rr", "rra", "rrc", "rrca", "rst",
    "sbc", "scf", "set", "sla", "sra", "srl", "sub", "xor",
    "cpd", "cpdr", "cpi", "cpir", "djnz", "ex", "exx", "im", "in", "ind", "indr", "ini", "inir", "ldd", "lddr", "ldi",
    "ldir", "neg", "otdr", "otir", "out", "outd", "outi", "retn", "rld", "rrd",
    "ldh", "stop", "swap",
    "jump", "loop",
    "", "db", "dw", "ds", "align",
};
inline constexpr std::string_view register_names[] = {
    "b", "c", "d", "e", "h", "l", "a", "i", "r", "ixh", "ixl", "iyh", "iyl",
    "bc", "de", "hl", "sp", "af", "af'", "ix", "iy", "hl+", "hl-",
};
inline constexpr std::string_view condition_names[] = {"nz", "z", "nc", "c", "po", "pe", "p", "m"};
inline constexpr std::string_view operator_names[] = {
    "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "==", "!=", "<", "<=", ">", ">=",
};
// clang-format on

static_assert(std::size(mnemonic_names) == index(Mnemonic::align) + 1);
static_assert(std::size(register_names) == index(Register::hl_down) + 1);
static_assert(std::size(operator_names) == index(Formula::Operator::at_least) + 1);

template <class Enum, std::size_t Count>
std::optional<Enum> find_name(const std::string_view (&names)[Count], std::string_view name) {
    const auto* const found = std::find(std::begin(names), std::end(names), name);
    if (found == std::end(names)) return std::nullopt;
    return static_cast<Enum>(found - std::begin(names));
}

}  // namespace pulo::assembly
