// Instructions as the code generator handles them: small, and with their slots not yet placed.
#pragma once

#include <functional>
#include <optional>
#include <tuple>
#include <vector>

#include "codegen/byte.hpp"
#include "codegen/convention.hpp"

namespace pulo::codegen {

using assembly::Mnemonic;

struct Arg {
    /// Arguments of one form fit the same instructions, at the same cost.
    enum class Form : std::uint8_t {
        none,
        a,
        plain,    // b, c, d, e
        half_hl,  // h, l
        half_ix,
        pair,  // bc, de
        hl,
        af,
        ix,
        at_hl,
        at_hl_up,
        at_hl_down,
        at_pair,
        byte,
        word,
        near,  // memory that `ldh` or IY reaches
        far,
        at_ix,  // `low` is the displacement, plus 128
        count,
    };

    Form form = Form::none;
    Reg reg = B;
    bool fleeting = false;  ///< memory that may be hardware
    Word value;             ///< a constant or an address; for a slot, however it is reached, `low` is its variable
    // Of a pointer: whether the next byte, and the one before, are sure to be in the same page.
    bool page_goes_on = false;
    bool page_goes_back = false;

    static constexpr Arg of(Reg reg) {
        return {reg == A ? Form::a : reg < H ? Form::plain : reg < A ? Form::half_hl : Form::half_ix, reg};
    }
    static constexpr Arg pair(Reg high) {
        return {high == A ? Form::af : high < H ? Form::pair : high == H ? Form::hl : Form::ix, high};
    }
    static constexpr Arg at(Reg pair) { return {pair == H ? Form::at_hl : Form::at_pair, pair}; }
    static constexpr Arg of(Byte constant) { return {.form = Form::byte, .value = {constant, {}}}; }
    static constexpr Arg of(Word constant) { return {.form = Form::word, .value = constant}; }

    constexpr bool exists() const { return form != Form::none; }
    constexpr bool is_register() const { return form >= Form::a && form <= Form::half_ix; }
    constexpr bool is(Reg one) const { return is_register() && reg == one; }
    constexpr bool is_pair() const { return form >= Form::pair && form <= Form::ix; }
    constexpr bool is_indirect() const { return form >= Form::at_hl && form <= Form::at_pair; }
    constexpr bool is_memory() const { return is_indirect() || form >= Form::near; }
    /// The variable whose slot it is or points at, if any.
    constexpr Byte slot() const {
        const bool names_slot = value.low.is_variable() || value.low.kind() == Byte::Kind::slot_address;
        return names_slot ? Byte::variable(value.low.id()) : Byte();
    }
    /// The registers that it names.
    constexpr Mask registers() const {
        return is_register() ? bit(reg) : is_pair() || is_indirect() || form == Form::at_ix ? pair_bits(reg) : 0;
    }

    auto operator<=>(const Arg& other) const {
        return std::tie(form, reg, fleeting, value) <=> std::tie(other.form, other.reg, other.fleeting, other.value);
    }
    bool operator==(const Arg& other) const { return (*this <=> other) == 0; }
};

/// Arithmetic always names A as `to`. `bit`, `set` and `res` have the bit's number as `from`.
struct Op {
    Mnemonic mnemonic = Mnemonic::nop;
    Arg to;
    Arg from;
    std::optional<Condition> guard;  ///< it is jumped over unless this holds
    ir::FunctionId callee{};

    auto operator<=>(const Op&) const = default;
};

constexpr bool names_bit(Mnemonic mnemonic) {
    return mnemonic == Mnemonic::bit || mnemonic == Mnemonic::set || mnemonic == Mnemonic::res;
}
constexpr bool moves_stack(Mnemonic mnemonic) { return mnemonic == Mnemonic::push || mnemonic == Mnemonic::pop; }

/// The registers and flags that an op reads and writes. A call's are in its callee's convention.
struct Touches {
    Mask reads = 0;
    Mask writes = 0;
    bool reads_to = false;
    bool writes_to = false;
};

Touches touches(const Op& op, assembly::Cpu cpu);
/// The flags among what it writes.
Mask flags_written(const Op& op, assembly::Cpu cpu);

/// Turns the value of a constant or memory argument into the assembler's. With `from_iy`, into a displacement.
using Locator = std::function<assembly::Value(const Arg& arg, bool from_iy)>;

/// Leaves the guard and the callee to the caller.
assembly::Instruction to_instruction(const Op& op, assembly::Cpu cpu, const Locator& locate);

struct Price {
    std::uint8_t bytes = 0;  ///< 0 if the CPU has no such instruction
    std::uint8_t cycles = 0;

    float at(float weight) const { return static_cast<float>(bytes) + static_cast<float>(cycles) * weight; }
};

/// What the instruction set says of each shape of op. This is all that tells the search one CPU from the other.
class Prices {
public:
    explicit Prices(assembly::Cpu cpu);

    Price operator()(const Op& op);
    assembly::Cpu cpu() const { return cpu_; }

private:
    Price look_up(Op op) const;

    assembly::Cpu cpu_;
    std::vector<std::optional<Price>> known_;
};

}  // namespace pulo::codegen
