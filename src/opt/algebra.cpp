#include "opt/algebra.hpp"

#include <bit>

#include "ir/evaluate.hpp"
#include "ir/ops.hpp"

namespace pulo::opt {
namespace {

int bits_in(Type type) { return type == Type::word ? 16 : 8; }

/// Every bit up to the highest that is set.
std::uint16_t smeared(unsigned value) { return static_cast<std::uint16_t>((1U << std::bit_width(value)) - 1); }

}  // namespace

Algebra::Algebra(Builder& builder, bool bytewise)
    : builder_(builder), bytewise_(bytewise), uses_(builder.function().values.size()) {
    for (const Instruction& instruction : builder.function().values) {
        for (const ValueId operand : instruction.operands) ++uses_[index(operand)];
    }
}

void Algebra::inherit_uses(ValueId old_value, ValueId new_value) {
    uses_.resize(builder_.function().values.size());
    uses_[index(new_value)] += uses_[index(old_value)];
}

ValueId Algebra::make(Op op, ValueId a, ValueId b) {
    const Result simpler = rewrite(op, a, b);
    return simpler ? *simpler : builder_.compute(op, a, b);
}

ValueId Algebra::make(Op op, ValueId a, int number) {
    return make(op, a, builder_.constant(ir::is_shift(op) ? Type::byte : type(a), number));
}

std::optional<std::uint16_t> Algebra::constant_in(ValueId value, Op op) const {
    const Term found = term(value);
    return found.op == op ? number(found.b) : std::nullopt;
}

bool Algebra::is_zero_extended(ValueId word) const {
    return type(word) == Type::word && (constant_in(word, Op::pair) == 0 || number(word).value_or(0x100) < 0x100);
}

bool Algebra::is_sign_extended(ValueId word) const {
    if (type(word) != Type::word) return false;
    if (const auto known = number(word)) return ((*known + 0x80) & 0xFFFF) < 0x100;
    const Term halves = term(word);
    if (halves.op != Op::pair) return false;
    if (number(halves.b) == 0) return possible_ones(halves.a) < 0x80;
    if (constant_in(halves.b, Op::shift_right_signed) != 7) return false;
    const ValueId signed_byte = term(halves.b).a;
    return signed_byte == halves.a || (term(halves.a).op == Op::shift_right_signed && term(halves.a).a == signed_byte);
}

std::uint16_t Algebra::possible_ones(ValueId value, int depth) const {
    if (const auto known = number(value)) return *known;
    const Term it = term(value);
    const std::uint16_t all = ir::mask_of(it.type);
    if (ir::is_comparison(it.op)) return 1;
    if (depth == 0 || !ir::is_arithmetic(it.op)) return all;
    const std::uint16_t a = possible_ones(it.a, depth - 1);
    if (it.op == Op::low || it.op == Op::high) return ir::evaluate(it.op, Type::word, a, 0);
    const std::uint16_t b = possible_ones(it.b, depth - 1);
    if (ir::is_shift(it.op) && number(it.b)) return ir::evaluate(it.op, it.type, a, b);
    switch (it.op) {
        case Op::bit_and:
        case Op::pair: return ir::evaluate(it.op, it.type, a, b);
        case Op::bit_or:
        case Op::bit_xor: return a | b;
        case Op::add:
            return all & smeared(std::min(0xFFFFU, unsigned{a} + b)) & (0xFFFFU << std::countr_zero(a | b | 0x10000U));
        case Op::divide_unsigned:
        case Op::remainder_unsigned:
        case Op::shift_right_unsigned: return smeared(a);
        default: return all;
    }
}

Algebra::Result Algebra::rewrite(Op op, ValueId a, ValueId b) {
    if (number(a) && number(b)) return builder_.compute(op, a, b);
    if (ir::is_commutative(op) && number(a)) return make(op, b, a);
    if (ir::is_comparison(op)) return rewrite_comparison(op, a, b);
    if (ir::is_bitwise(op)) return rewrite_bitwise(op, a, b);
    if (ir::is_shift(op)) return rewrite_shift(op, a, b);
    switch (op) {
        case Op::add: return rewrite_add(a, b);
        case Op::subtract: return rewrite_subtract(a, b);
        case Op::multiply: return rewrite_multiply(a, b);
        case Op::low:
        case Op::high: return rewrite_half(op, a);
        case Op::pair: return rewrite_pair(a, b);
        default: return rewrite_divide(op, a, b);
    }
}

Algebra::Result Algebra::rewrite_add(ValueId a, ValueId b) {
    if (const auto known = number(b)) return rewrite_add_constant(a, *known);
    if (a == b) return make(Op::shift_left, a, 1);
    for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
        const Term it = term(one);
        if (it.op == Op::subtract && it.b == other) return it.a;
        if (it.op == Op::subtract && number(it.a) == 0) return make(Op::subtract, other, it.b);
        if (constant_in(one, Op::add) && is_used_once(one)) {
            // An address takes a constant for nothing.
            if (term(other).op == Op::address) return make(Op::add, it.a, make(Op::add, other, it.b));
            return make(Op::add, make(Op::add, it.a, other), it.b);
        }
        if (bytewise_ && it.op == Op::pair && number(it.a) == 0 && term(other).op != Op::address) {
            return make(Op::pair, low(other), make(Op::add, high(other), it.b));
        }
    }
    if (term(a).op == Op::address && term(b).op != Op::address) return make(Op::add, b, a);
    return std::nullopt;
}

Algebra::Result Algebra::rewrite_add_constant(ValueId a, std::uint16_t number) {
    if (number == 0) return a;
    const Term it = term(a);
    if (it.op == Op::address) {
        Instruction moved = builder_.function().values[a];
        moved.number = static_cast<std::uint16_t>(moved.number + number);
        return builder_.emit(std::move(moved));
    }
    if (it.op == Op::add && (this->number(it.b) || term(it.b).op == Op::address)) {
        const bool cancels = this->number(it.b) == (-number & ir::mask_of(it.type));
        if (cancels || is_used_once(a) || !bytewise_) return make(Op::add, it.a, make(Op::add, it.b, number));
    }
    if (it.op == Op::subtract && this->number(it.a)) return make(Op::subtract, make(Op::add, it.a, number), it.b);
    if (bytewise_ && it.op == Op::pair && (number & 0xFF) == 0) {
        return make(Op::pair, it.a, make(Op::add, it.b, number >> 8));
    }
    return std::nullopt;
}

Algebra::Result Algebra::rewrite_subtract(ValueId a, ValueId b) {
    if (const auto known = number(b)) return make(Op::add, a, -*known);
    if (a == b) return like(a, 0);
    const Term left = term(a);
    const Term right = term(b);
    if (left.op == Op::add && (left.a == b || left.b == b)) return left.a == b ? left.b : left.a;
    if (right.op == Op::subtract && right.a == a) return right.b;
    if (right.op == Op::subtract && (number(right.a) == 0 || (number(a) == 0 && is_used_once(b)))) {
        return make(Op::subtract, make(Op::add, right.b, a), right.a);
    }
    if (constant_in(b, Op::add) && is_used_once(b)) {
        return make(Op::subtract, make(Op::subtract, a, right.a), right.b);
    }
    if (constant_in(a, Op::add) && is_used_once(a)) return make(Op::add, make(Op::subtract, left.a, b), left.b);
    if (bytewise_ && right.op == Op::pair && number(right.a) == 0) {
        return make(Op::pair, low(a), make(Op::subtract, high(a), right.b));
    }
    return std::nullopt;
}

Algebra::Result Algebra::rewrite_multiply(ValueId a, ValueId b) {
    const auto factor = number(b);
    if (!factor) return std::nullopt;
    if (*factor == 0) return b;
    if (*factor == ir::mask_of(type(a))) return make(Op::subtract, like(a, 0), a);
    if (std::has_single_bit(*factor)) return make(Op::shift_left, a, std::countr_zero(*factor));
    const Term it = term(a);
    if (constant_in(a, Op::multiply)) return make(Op::multiply, it.a, make(Op::multiply, it.b, b));
    return std::nullopt;
}

Algebra::Result Algebra::rewrite_divide(Op op, ValueId a, ValueId b) {
    const bool divides = op == Op::divide_unsigned;
    if (const auto divisor = number(b)) {
        if (*divisor == 0 || possible_ones(a) < *divisor) return divides ? like(a, 0) : a;
        if (std::has_single_bit(*divisor)) {
            return divides ? make(Op::shift_right_unsigned, a, std::countr_zero(*divisor))
                           : make(Op::bit_and, a, *divisor - 1);
        }
    }
    if (is_zero_extended(a) && is_zero_extended(b)) return zero_extend(make(op, low(a), low(b)));
    return std::nullopt;
}

Algebra::Result Algebra::rewrite_bitwise(Op op, ValueId a, ValueId b) {
    if (a == b) return op == Op::bit_xor ? like(a, 0) : a;
    if (const auto mask = number(b)) {
        if (const Result simpler = rewrite_mask(op, a, *mask)) return simpler;
    }
    if (type(a) == Type::word && (bytewise_ || (is_zero_extended(a) && is_zero_extended(b)))) {
        const ValueId lower = make(op, low(a), low(b));
        return make(Op::pair, lower, make(op, high(a), high(b)));
    }
    if (op == Op::bit_and && (possible_ones(a) & possible_ones(b)) == 0) return like(a, 0);
    for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
        const Term it = term(one);
        if (it.op != op || (it.a != other && it.b != other)) continue;
        return op != Op::bit_xor ? one : it.a == other ? it.b : it.a;
    }
    return std::nullopt;
}

Algebra::Result Algebra::rewrite_mask(Op op, ValueId a, std::uint16_t mask) {
    const Term it = term(a);
    const std::uint16_t ones = possible_ones(a);
    if (op == Op::bit_and ? (ones & ~mask) == 0 : mask == 0) return a;
    if (op == Op::bit_or && (ones & ~mask) == 0) return like(a, mask);
    if (const auto inner = constant_in(a, op)) return make(op, it.a, ir::evaluate(op, it.type, *inner, mask));
    if (op == Op::bit_xor && mask == 1 && ir::is_comparison(it.op)) return make(ir::negated(it.op), it.a, it.b);
    if (op == Op::bit_and && (it.op == Op::bit_or || it.op == Op::bit_xor)) {
        if ((possible_ones(it.b) & mask) == 0) return make(op, it.a, mask);
        if ((possible_ones(it.a) & mask) == 0) return make(op, it.b, mask);
    }
    return std::nullopt;
}

Algebra::Result Algebra::rewrite_shift(Op op, ValueId a, ValueId b) {
    if (number(a) == 0 || number(b) == 0) return a;
    const bool is_signed = op == Op::shift_right_signed;
    if (is_signed && possible_ones(a) <= ir::mask_of(type(a)) / 2) return make(Op::shift_right_unsigned, a, b);
    if (op == Op::shift_right_unsigned && is_zero_extended(a)) return zero_extend(make(op, low(a), b));
    if (is_signed && is_sign_extended(a)) return sign_extend(make(op, low(a), b));
    const auto count = number(b);
    return count ? rewrite_shift_by(op, a, *count) : std::nullopt;
}

Algebra::Result Algebra::rewrite_shift_by(Op op, ValueId a, int count) {
    const Term it = term(a);
    const int bits = bits_in(it.type);
    const bool is_signed = op == Op::shift_right_signed;
    if (count >= bits) return is_signed ? make(op, a, bits - 1) : like(a, 0);
    if (ir::evaluate(op, it.type, possible_ones(a), static_cast<std::uint16_t>(count)) == 0) return like(a, 0);
    if (const auto inner = constant_in(a, op); inner && (is_used_once(a) || !bytewise_)) {
        return make(op, it.a, std::min(*inner + count, bits));
    }
    if (op == Op::shift_left) return rewrite_shift_left(a, count);
    if (count >= 8 && bytewise_) {
        const ValueId rest = make(op, high(a), count - 8);
        return is_signed ? sign_extend(rest) : zero_extend(rest);
    }
    if (!is_signed && constant_in(a, Op::shift_left) == count) {
        return make(Op::bit_and, it.a, ir::mask_of(it.type) >> count);
    }
    return std::nullopt;
}

Algebra::Result Algebra::rewrite_shift_left(ValueId a, int count) {
    if (count >= 8 && bytewise_) return make(Op::pair, truth(false), make(Op::shift_left, low(a), count - 8));
    // A constant that is added last costs nothing in an index.
    if (const auto added = constant_in(a, Op::add); added && type(a) == Type::word && is_used_once(a)) {
        return make(Op::add, make(Op::shift_left, term(a).a, count), *added << count);
    }
    // Shifting down and then up again, as from a pixel to its row of a map, is mostly a mask.
    const bool is_extended = constant_in(a, Op::pair) == 0;
    const ValueId shifted = is_extended ? term(a).a : a;
    std::optional<std::uint16_t> down = constant_in(shifted, Op::shift_right_unsigned);
    if (!down && !is_extended) down = constant_in(shifted, Op::shift_right_signed);
    if (!down || *down >= bits_in(type(shifted)) || !(is_used_once(shifted) || *down <= count)) return std::nullopt;
    const Term inner = term(shifted);
    ValueId kept = make(Op::bit_and, inner.a, 0xFFFF << *down);
    if (*down > count) kept = make(inner.op, kept, *down - count);
    return make(Op::shift_left, is_extended ? zero_extend(kept) : kept, std::max(count - *down, 0));
}

Algebra::Result Algebra::rewrite_half(Op op, ValueId word) {
    const Term it = term(word);
    if (it.op == Op::pair) return op == Op::low ? it.a : it.b;
    if (ir::evaluate(op, Type::word, possible_ones(word), 0) == 0) return truth(false);
    const bool shifts_down = it.op == Op::shift_right_unsigned || it.op == Op::shift_right_signed;
    if (op == Op::low && shifts_down && number(it.b) == 8) return high(it.a);
    if (op == Op::high && constant_in(word, Op::shift_left) == 8) return low(it.a);
    if (op == Op::low && constant_in(word, Op::bit_and) == 0xFF) return low(it.a);
    return std::nullopt;
}

Algebra::Result Algebra::rewrite_pair(ValueId a, ValueId b) {
    const Term lower = term(a);
    const Term upper = term(b);
    if (lower.op == Op::low && upper.op == Op::high && lower.a == upper.a) return lower.a;
    return std::nullopt;
}

}  // namespace pulo::opt
