// The two instruction sets as one table: each row is a mnemonic with one shape of operands.
#pragma once

#include <span>

#include "asm/instruction.hpp"

namespace pulo::assembly {

/// What may stand as an operand, and where it goes in the encoding.
// clang-format off
enum class Shape : std::uint8_t {
    none,
    // One particular operand, which the opcode implies. `via_hl` is the (hl) of `jp`, which reads no memory.
    a, i, r, de, hl, sp, af, af_shadow, at_bc, at_de, at_hl, at_sp, at_c, at_hl_up, at_hl_down, via_hl,
    // Part of the opcode.
    source, destination, pair, stacked_pair, condition, short_condition, bit_number, restart, mode,
    // Bytes after the opcode.
    byte, signed_byte, word, address, port, high_address, relative, stack_offset,
};
// clang-format on

struct Timing {
    std::uint8_t cycles = 0;  ///< 0 if this CPU lacks the form
    std::uint8_t taken = 0;   ///< 0 if it is the same
};

struct Form {
    Mnemonic mnemonic = Mnemonic::nop;
    std::array<Shape, 2> shapes{};
    std::uint16_t opcode = 0;  ///< with any prefix in the high byte
    Timing z80;
    Timing sm83;
};

/// The shortest come first. Forms with IX and IY are not listed, since they follow from those with HL.
std::span<const Form> forms_of(Mnemonic mnemonic);

}  // namespace pulo::assembly
