// The registers that compiled code uses, and how a function takes and gives values in them.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <vector>

#include "asm/instruction.hpp"
#include "ir/calls.hpp"

namespace pulo::codegen {

using assembly::Condition;

/// Plain, because they index arrays. The halves of IX are the Z80's only.
enum Reg : std::uint8_t { B, C, D, E, H, L, A, IXH, IXL };
constexpr std::size_t register_count = 9;
constexpr std::array<Reg, register_count> all_registers{B, C, D, E, H, L, A, IXH, IXL};

/// A pair goes by its high register, and AF by A.
constexpr Reg low_of(Reg pair) { return static_cast<Reg>(pair + 1); }
constexpr Reg pair_of(Reg reg) { return reg >= IXH ? IXH : static_cast<Reg>(reg & ~1U); }
/// The other half of BC, DE or HL.
constexpr Reg partner_of(Reg half) { return static_cast<Reg>(half ^ 1U); }

/// A set of registers and flags.
using Mask = unsigned;
constexpr Mask bit(Reg reg) { return 1U << reg; }
constexpr Mask carry_flag = 1U << register_count;
constexpr Mask zero_flag = carry_flag << 1U;
constexpr Mask both_flags = carry_flag | zero_flag;
constexpr Mask plain_registers = bit(B) | bit(C) | bit(D) | bit(E);
constexpr Mask main_registers = bit(IXH) - 1;
constexpr Mask every_register = carry_flag - 1;
constexpr Mask pair_bits(Reg pair) { return pair == A ? bit(A) | both_flags : bit(pair) | bit(low_of(pair)); }
constexpr Mask flag_of(Condition condition) { return condition <= Condition::z ? zero_flag : carry_flag; }
constexpr bool has(Mask mask, Reg reg) { return (mask & bit(reg)) != 0; }

constexpr Reg first_of(Mask mask) { return static_cast<Reg>(std::countr_zero(mask)); }

template <class Visit>
void for_each_register(Mask mask, Visit visit) {
    for (mask &= every_register; mask != 0; mask &= mask - 1) visit(first_of(mask));
}

struct Convention {
    /// One for each byte of the parameters, low bytes first. None for a byte that it never reads.
    std::vector<std::optional<Reg>> parameters;
    std::vector<Reg> results;
    std::optional<Condition> answer;  ///< in place of results: a truth value is true when this holds
    Mask clobbers = every_register;

    Mask parameter_mask() const;
    Mask result_mask() const;
};

using Conventions = Table<ir::FunctionId, Convention>;

/// Settles those of assembly and recursive functions. Of the others it settles only the results: their parameters
/// and clobbers come from compiling them.
Conventions first_conventions(const ir::Module& module, const ir::CallGraph& calls);

}  // namespace pulo::codegen
