// What the IR's arithmetic means. The front end, the optimiser and the VM all compute through this.
#pragma once

#include <cstdint>

#include "ir/ir.hpp"

namespace pulo::ir {

constexpr std::uint16_t mask_of(Type type) { return type == Type::word ? 0xFFFF : 0xFF; }

constexpr int as_signed(Type type, std::uint16_t value) {
    return type == Type::word ? static_cast<std::int16_t>(value) : static_cast<std::int8_t>(value);
}

/// The result of an operation from `add` to `pair`, whose first operand has type `type`.
constexpr std::uint16_t evaluate(Op op, Type type, std::uint16_t a, std::uint16_t b) {
    const auto wrap = [type](auto value) { return static_cast<std::uint16_t>(value & mask_of(type)); };
    const unsigned count = b < 16 ? b : 16;
    switch (op) {
        case Op::add: return wrap(a + b);
        case Op::subtract: return wrap(a - b);
        case Op::multiply: return wrap(unsigned{a} * b);
        case Op::divide_unsigned: return wrap(b == 0 ? 0 : a / b);
        case Op::remainder_unsigned: return wrap(b == 0 ? a : a % b);
        case Op::bit_and: return a & b;
        case Op::bit_or: return a | b;
        case Op::bit_xor: return a ^ b;
        case Op::shift_left: return wrap(unsigned{a} << count);
        case Op::shift_right_unsigned: return wrap(a >> count);
        case Op::shift_right_signed: return wrap(as_signed(type, a) >> count);
        case Op::equal: return a == b ? 1 : 0;
        case Op::not_equal: return a != b ? 1 : 0;
        case Op::less_unsigned: return a < b ? 1 : 0;
        case Op::at_least_unsigned: return a >= b ? 1 : 0;
        case Op::less_signed: return as_signed(type, a) < as_signed(type, b) ? 1 : 0;
        case Op::at_least_signed: return as_signed(type, a) >= as_signed(type, b) ? 1 : 0;
        case Op::low: return a & 0xFF;
        case Op::high: return a >> 8;
        case Op::pair: return static_cast<std::uint16_t>(a | b << 8);
        default: assert(false && "not arithmetic"); return 0;
    }
}

}  // namespace pulo::ir
