#include <bit>

#include "ir/evaluate.hpp"
#include "ir/ops.hpp"
#include "opt/algebra.hpp"

namespace pulo::opt {

Algebra::Result Algebra::rewrite_comparison(Op op, ValueId a, ValueId b) {
    if (a == b) return truth(ir::evaluate(op, type(a), 0, 0) != 0);
    if (const auto known = number(a)) {
        // K < x is x >= K + 1.
        const int largest = ir::mask_of(type(a)) >> (ir::is_signed_ordering(op) ? 1 : 0);
        return *known == largest ? truth(!ir::is_less(op)) : make(ir::negated(op), b, *known + 1);
    }
    if (const auto known = number(b)) {
        const Result simpler = ir::is_equality(op) ? rewrite_equality(op, a, *known) : rewrite_ordering(op, a, *known);
        if (simpler) return simpler;
    }
    if (ir::is_signed_ordering(op) && (possible_ones(a) | possible_ones(b)) <= ir::mask_of(type(a)) / 2) {
        return make(ir::as_unsigned(op), a, b);
    }
    return type(a) == Type::word ? compare_as_bytes(op, a, b) : std::nullopt;
}

Algebra::Result Algebra::rewrite_equality(Op op, ValueId a, std::uint16_t number) {
    const Term it = term(a);
    const std::uint16_t ones = possible_ones(a);
    const bool is_equal = op == Op::equal;
    if ((number & ~ones) != 0) return truth(!is_equal);
    if (number == ones && std::has_single_bit(ones)) return make(ir::negated(op), a, 0);
    if (number == 0 && ir::is_comparison(it.op)) return is_equal ? make(ir::negated(it.op), it.a, it.b) : a;
    if (number == 0 && ones == 1 && it.type == Type::byte && !is_equal) return a;
    if (!is_used_once(a)) return std::nullopt;

    if (number == 0 && (it.op == Op::subtract || it.op == Op::bit_xor)) return make(op, it.a, it.b);
    if (const auto added = constant_in(a, Op::add)) return make(op, it.a, number - *added);
    if (const auto flipped = constant_in(a, Op::bit_xor)) return make(op, it.a, number ^ *flipped);
    // (x >> n) & K is tested where its bits lie.
    const auto mask = constant_in(a, Op::bit_and);
    const auto count = constant_in(it.a, Op::shift_right_unsigned);
    if (number == 0 && mask && count && *count < 16 && is_used_once(it.a)) {
        return make(op, make(Op::bit_and, term(it.a).a, *mask << *count), 0);
    }
    return std::nullopt;
}

Algebra::Result Algebra::rewrite_ordering(Op op, ValueId a, std::uint16_t number) {
    const bool is_less = ir::is_less(op);
    const std::uint16_t all = ir::mask_of(type(a));
    const std::uint16_t ones = possible_ones(a);
    if (ir::is_signed_ordering(op)) {
        const bool is_negative = number > all / 2;
        if (number == all / 2 + 1 || (is_negative && ones <= all / 2)) return truth(!is_less);
        return std::nullopt;
    }
    if (number == 0) return truth(!is_less);
    if (ones < number) return truth(is_less);
    if (number == 1) return make(is_less ? Op::equal : Op::not_equal, a, 0);
    // (x >> n) < K is x < K << n, and K << n fits, since K is at most `ones`.
    const auto count = constant_in(a, Op::shift_right_unsigned);
    if (count && is_used_once(a)) return make(op, term(a).a, number << *count);
    return std::nullopt;
}

Algebra::Result Algebra::compare_as_bytes(Op op, ValueId a, ValueId b) {
    if (is_zero_extended(a) && is_zero_extended(b)) return make(ir::as_unsigned(op), low(a), low(b));
    if (is_sign_extended(a) && is_sign_extended(b)) return make(op, low(a), low(b));
    const auto known = number(b);
    if (!bytewise_ || !known) return std::nullopt;
    const Term it = term(a);
    if (ir::is_equality(op)) {
        if (it.op == Op::pair && number(it.a) == (*known & 0xFF)) return make(op, it.b, *known >> 8);
        if (it.op == Op::pair && number(it.b) == *known >> 8) return make(op, it.a, *known & 0xFF);
        return std::nullopt;
    }
    return (*known & 0xFF) == 0 ? Result(make(op, high(a), *known >> 8)) : std::nullopt;
}

}  // namespace pulo::opt
