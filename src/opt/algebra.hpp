// The identities of arithmetic (algebra.cpp) and of comparisons (comparisons.cpp).
//
// The forms that they lead to: a constant is the second operand, except in `K - x`; constants are added, not
// subtracted, and added last; an ordering against a constant is `x < K` or `x >= K`; and whatever can be done to a
// byte before it is extended to a word, is.
#pragma once

#include <optional>
#include <vector>

#include "opt/builder.hpp"

namespace pulo::opt {

class Algebra {
public:
    using Result = std::optional<ValueId>;

    Algebra(Builder& builder, bool bytewise);

    /// Something simpler that equals `a op b`, if a rule gives one.
    Result rewrite(Op op, ValueId a, ValueId b);
    ValueId make(Op op, ValueId a, ValueId b);
    /// With a constant second operand.
    ValueId make(Op op, ValueId a, int number);
    /// The uses of one value have gone over to another.
    void inherit_uses(ValueId old_value, ValueId new_value);

    /// The bits that may be set, as far as a short look can tell.
    std::uint16_t possible_ones(ValueId value, int depth = 4) const;

private:
    Result rewrite_add(ValueId a, ValueId b);
    Result rewrite_add_constant(ValueId a, std::uint16_t number);
    Result rewrite_subtract(ValueId a, ValueId b);
    Result rewrite_multiply(ValueId a, ValueId b);
    Result rewrite_divide(Op op, ValueId a, ValueId b);
    Result rewrite_bitwise(Op op, ValueId a, ValueId b);
    Result rewrite_mask(Op op, ValueId a, std::uint16_t mask);
    Result rewrite_shift(Op op, ValueId a, ValueId b);
    Result rewrite_shift_by(Op op, ValueId a, int count);
    Result rewrite_shift_left(ValueId a, int count);
    Result rewrite_half(Op op, ValueId word);
    Result rewrite_pair(ValueId a, ValueId b);

    Result rewrite_comparison(Op op, ValueId a, ValueId b);
    Result rewrite_equality(Op op, ValueId a, std::uint16_t number);
    Result rewrite_ordering(Op op, ValueId a, std::uint16_t number);
    Result compare_as_bytes(Op op, ValueId a, ValueId b);

    Term term(ValueId value) const { return builder_.term(value); }
    Type type(ValueId value) const { return builder_.type(value); }
    std::optional<std::uint16_t> number(ValueId value) const { return builder_.number(value); }
    /// K, if the value is `x op K`.
    std::optional<std::uint16_t> constant_in(ValueId value, Op op) const;
    /// Nothing else needs it, so a rule that takes it apart leaves no copy behind.
    bool is_used_once(ValueId value) const { return index(value) >= uses_.size() || uses_[index(value)] <= 1; }
    bool is_zero_extended(ValueId word) const;
    bool is_sign_extended(ValueId word) const;

    ValueId truth(bool value) { return builder_.constant(Type::byte, value ? 1 : 0); }
    ValueId like(ValueId model, int number) { return builder_.constant(type(model), number); }
    ValueId low(ValueId word) { return make(Op::low, word, word); }
    ValueId high(ValueId word) { return make(Op::high, word, word); }
    ValueId zero_extend(ValueId byte) { return make(Op::pair, byte, 0); }
    ValueId sign_extend(ValueId byte) { return make(Op::pair, byte, make(Op::shift_right_signed, byte, 7)); }

    Builder& builder_;
    bool bytewise_;
    std::vector<std::uint32_t> uses_;
};

}  // namespace pulo::opt
