// One instruction of the Z80 or the SM83, as plain data. Both use the Z80's spelling: `sub b`, `add a, b`, `jp (hl)`.
#pragma once

#include <array>
#include <cstdint>

#include "base/sources.hpp"

namespace pulo::assembly {

enum class Cpu : std::uint8_t { z80, sm83 };

// clang-format off
enum class Mnemonic : std::uint8_t {
    // On both CPUs.
    adc, add, and_, bit, call, ccf, cp, cpl, daa, dec, di, ei, halt, inc, jp, jr, ld, nop, or_, pop, push, res, ret,
    reti, rl, rla, rlc, rlca, rr, rra, rrc, rrca, rst, sbc, scf, set, sla, sra, srl, sub, xor_,
    // On the Z80.
    cpd, cpdr, cpi, cpir, djnz, ex, exx, im, in, ind, indr, ini, inir, ldd, lddr, ldi, ldir, neg, otdr, otir, out, outd,
    outi, retn, rld, rrd,
    // On the SM83. `ldh` takes a whole address, or (c). The linker makes `ldh` of every `ld` that can be one.
    ldh, stop, swap,
    // The linker chooses.
    jump,  // `jr` if that reaches and has the condition, else `jp`
    loop,  // `djnz` if that reaches, else `dec b` and `jp nz`: so the flags are lost. Z80 only.
    // Not instructions. Each takes one immediate operand.
    label,  // the symbol stands for this place
    db,     // a byte
    dw,     // a word
    ds,     // that many zeros
    align,  // zeros up to a multiple of this power of two, to which the section is then aligned too
};

enum class Register : std::uint8_t {
    b, c, d, e, h, l, a, i, r, ixh, ixl, iyh, iyl,
    bc, de, hl, sp, af, af_shadow, ix, iy,
    hl_up, hl_down,  // the SM83's (hl+) and (hl-)
};
// clang-format on

/// The SM83 and `jr` have only the first four. Flipping the lowest bit gives the opposite.
enum class Condition : std::uint8_t { nz, z, nc, c, po, pe, p, m };

constexpr Condition opposite(Condition condition) {
    return static_cast<Condition>(static_cast<unsigned>(condition) ^ 1U);
}

enum class SymbolId : std::uint32_t { none = 0xFFFFFFFF };

enum class Half : std::uint8_t { whole, low, high };

/// A number that may not be known until linking: `symbol` plus `offset`, or one byte of that sum.
struct Value {
    SymbolId symbol = SymbolId::none;
    std::int32_t offset = 0;
    Half half = Half::whole;

    constexpr bool is_number() const { return symbol == SymbolId::none; }
    bool operator==(const Value&) const = default;
};

constexpr Value number(std::int32_t n) { return {.offset = n}; }
constexpr Value address_of(SymbolId symbol, std::int32_t offset = 0) { return {symbol, offset}; }
constexpr Value low_of(SymbolId symbol, std::int32_t offset = 0) { return {symbol, offset, Half::low}; }
constexpr Value high_of(SymbolId symbol, std::int32_t offset = 0) { return {symbol, offset, Half::high}; }

struct Operand {
    enum class Kind : std::uint8_t {
        none,
        reg,        // a
        indirect,   // (hl), (c), (ix + value)
        immediate,  // 5, a label, a bit's number
        memory,     // (0x8000), or a port
        condition,  // nz
        stack,      // the SM83's sp + value
    };

    Kind kind = Kind::none;
    Register reg = Register::b;
    Condition condition = Condition::nz;
    Value value;

    constexpr Operand() = default;
    constexpr Operand(Register name) : kind(Kind::reg), reg(name) {}
    constexpr Operand(Condition test) : kind(Kind::condition), condition(test) {}
    constexpr Operand(Value immediate) : kind(Kind::immediate), value(immediate) {}
    constexpr Operand(Kind form, Register name, Value amount) : kind(form), reg(name), value(amount) {}

    bool operator==(const Operand&) const = default;
};

constexpr Operand at(Register pointer, std::int32_t displacement = 0) {
    return {Operand::Kind::indirect, pointer, number(displacement)};
}
constexpr Operand at(Value address) { return {Operand::Kind::memory, Register::b, address}; }

/// For example `{Mnemonic::ld, {Register::a, at(address_of(score))}, span}`.
struct Instruction {
    Mnemonic mnemonic = Mnemonic::nop;
    std::array<Operand, 2> operands;
    Span span;  ///< the source that it came from, for listings and errors
};

constexpr Instruction label(SymbolId symbol) { return {Mnemonic::label, {address_of(symbol)}}; }

}  // namespace pulo::assembly
