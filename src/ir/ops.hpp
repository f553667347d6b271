// The classes of operations, and small questions about instructions.
#pragma once

#include <optional>

#include "ir/ir.hpp"

namespace pulo::ir {

/// It belongs to no block.
constexpr bool is_floating(Op op) { return op <= Op::address; }
/// `evaluate` gives its result.
constexpr bool is_arithmetic(Op op) { return op >= Op::add && op <= Op::pair; }
constexpr bool is_shift(Op op) { return op >= Op::shift_left && op <= Op::shift_right_signed; }
constexpr bool is_bitwise(Op op) { return op >= Op::bit_and && op <= Op::bit_xor; }
constexpr bool is_comparison(Op op) { return op >= Op::equal && op <= Op::at_least_signed; }
constexpr bool is_equality(Op op) { return op == Op::equal || op == Op::not_equal; }
constexpr bool is_less(Op op) { return op == Op::less_unsigned || op == Op::less_signed; }
constexpr bool is_signed_ordering(Op op) { return op == Op::less_signed || op == Op::at_least_signed; }
constexpr bool is_terminator(Op op) { return op >= Op::jump; }
constexpr bool is_commutative(Op op) {
    return op == Op::add || op == Op::multiply || is_bitwise(op) || is_equality(op);
}
/// Its `global` means something.
constexpr bool names_global(Op op) { return op == Op::address || op == Op::load || op == Op::store; }

/// The comparison that holds exactly when `op` does not.
constexpr Op negated(Op op) {
    const auto first = static_cast<unsigned>(Op::equal);
    return static_cast<Op>(first + ((static_cast<unsigned>(op) - first) ^ 1U));
}

/// The same comparison, for operands that have no sign.
constexpr Op as_unsigned(Op op) {
    return op == Op::less_signed ? Op::less_unsigned : op == Op::at_least_signed ? Op::at_least_unsigned : op;
}

inline std::optional<std::uint16_t> constant_of(const Function& function, ValueId value) {
    const Instruction& instruction = function.values[value];
    return instruction.op == Op::constant ? std::optional(instruction.number) : std::nullopt;
}

inline const Instruction& terminator(const Function& function, BlockId block) {
    return function.values[function.blocks[block].code.back()];
}

/// The number of the function or global that an instruction names, or 0.
inline std::size_t target_of(const Instruction& instruction) {
    return instruction.op == Op::call     ? index(instruction.callee)
           : names_global(instruction.op) ? index(instruction.global)
                                          : 0;
}

/// Which successor a block's branch or select goes to, given its operand.
inline std::size_t edge_taken(const Function& function, BlockId block, std::uint16_t key) {
    if (terminator(function, block).op == Op::branch) return key != 0 ? 0 : 1;
    const std::vector<std::uint8_t>& cases = function.blocks[block].cases;
    std::size_t edge = 0;
    while (edge < cases.size() && cases[edge] != key) ++edge;
    return edge;
}

/// The type of a global's index: none for a single number.
inline Type index_type(const Global& global) {
    return global.length == 1 ? Type::none : global.length <= 256 ? Type::byte : Type::word;
}

/// The index of a load or a store.
inline std::optional<ValueId> index_of(const Instruction& access) {
    const std::size_t position = access.op == Op::store ? 1 : 0;
    return access.operands.size() > position ? std::optional(access.operands[position]) : std::nullopt;
}

}  // namespace pulo::ir
