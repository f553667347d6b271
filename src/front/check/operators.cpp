#include "front/check/operators.hpp"

#include <bit>

#include "front/check/conversions.hpp"
#include "front/check/resolve.hpp"
#include "syntax/lexer.hpp"

namespace pulo::front {
namespace {

constexpr std::int64_t fixed_one = 256;

bool is_bitwise(Operator op) { return op == Operator::bit_and || op == Operator::bit_or || op == Operator::bit_xor; }
bool is_ordering(Operator op) { return op >= Operator::less && op <= Operator::at_least; }
bool is_division(Operator op) { return op == Operator::divide || op == Operator::remainder; }

/// A plain number takes the type of the other operand if it can. As a mask, `~4` fits a u8.
void adapt(Context& context, Expression& number, const Type* other, Operator op) {
    if (number.type != context.types.plain) return;
    const bool is_mask = is_bitwise(op) && other->fits(~number.number);
    number = is_mask ? make::convert(std::move(number), other) : settle(context, std::move(number), other);
}

bool unify_with_fixed(Context& context, Expression& whole) {
    if (!whole.is_number() && whole.type != context.types.i8) {
        context.fail(whole.span,
                     "{} may be too large for a number with a fraction, which ends at 127; round the other side with "
                     "int(...), or write fixed(...) here",
                     context.quote(whole.span));
        return false;
    }
    whole = coerce(context, std::move(whole), context.types.fixed);
    return !whole.is_error();
}

bool unify_numbers(Context& context, Expression& left, Expression& right, Operator op) {
    const Types& types = context.types;
    if (left.type == types.fixed) return unify_with_fixed(context, right);
    if (right.type == types.fixed) return unify_with_fixed(context, left);
    adapt(context, left, right.type, op);
    adapt(context, right, left.type, op);
    if (left.is_error() || right.is_error()) return false;
    if (left.type == right.type) return true;
    const Type* common = left.type == types.u16 || right.type == types.u16 ? types.u16 : types.i16;
    for (Expression* side : {&left, &right}) {
        const bool may_be_negative = side->is_number() ? side->number < 0 : side->type->is_signed();
        if (common == types.u16 && may_be_negative && is_ordering(op)) {
            context.fail(side->span,
                         "{} can be negative, but the other side is a u16; convert one with int(...) or u16(...)",
                         context.quote(side->span));
            return false;
        }
        *side = make::convert(std::move(*side), common);
    }
    return true;
}

/// A call of `lib/core/arithmetic.pulo`, whose functions take and give the bits of their numbers as ints.
Expression call_core(Context& context, std::string_view name, Expression left, Expression right) {
    const Type* type = left.type;
    const Span span = left.span;
    std::vector<Expression> arguments;
    arguments.push_back(make::convert(std::move(left), context.types.i16));
    arguments.push_back(make::convert(std::move(right), context.types.i16));
    return make::convert(make::call(core_symbol(context.program, name).as<Function>(), std::move(arguments), span),
                         type);
}

Expression divide_signed(Context& context, Operator op, Expression left, Expression right) {
    const Types& types = context.types;
    if (left.is_number() && right.is_number()) return make::binary(types, op, std::move(left), std::move(right));
    const auto divisor = static_cast<std::uint64_t>(right.number);
    if (!right.is_number() || right.number <= 0) {
        return call_core(context, op == Operator::divide ? "divide_signed" : "remainder_signed", std::move(left),
                         std::move(right));
    }
    if (!std::has_single_bit(divisor)) {
        return call_core(context, op == Operator::divide ? "divide_by_positive" : "remainder_by_positive",
                         std::move(left), std::move(right));
    }
    if (op == Operator::remainder) {
        return make::binary(types, Operator::bit_and, std::move(left),
                            make::number(right.type, right.number - 1, right.span));
    }
    return make::binary(types, Operator::shift_right, std::move(left),
                        make::number(types.u8, std::countr_zero(divisor), right.span));
}

/// A product or quotient of which one side is a fixed, or both. Each side keeps its own bits, so a whole number need
/// not fit a fixed.
Expression scale_fixed(Context& context, Operator op, Expression left, Expression right) {
    const Types& types = context.types;
    const bool is_left_whole = left.type != types.fixed;
    const bool is_right_whole = right.type != types.fixed;
    left = make::convert(settle(context, std::move(left)), types.fixed);
    right = make::convert(settle(context, std::move(right)), types.fixed);
    if (left.is_error() || right.is_error()) return context.invalid(left.span);
    const bool multiplies = op == Operator::multiply;
    if (multiplies && (is_left_whole || is_right_whole))
        return make::binary(types, op, std::move(left), std::move(right));
    if (left.is_number() && right.is_number()) {
        const std::int64_t a = is_left_whole ? left.number * fixed_one : left.number;
        const std::int64_t b = is_right_whole ? right.number * fixed_one : right.number;
        return make::number(types.fixed, multiplies ? a * b / fixed_one : b == 0 ? 0 : a * fixed_one / b, left.span);
    }
    const char* name = multiplies       ? "multiply_fixed"
                       : is_left_whole  ? "divide_by_fixed"
                       : is_right_whole ? "divide_towards_zero"
                                        : "divide_fixed";
    return call_core(context, name, std::move(left), std::move(right));
}

Expression apply_shift(Context& context, Operator op, Expression left, Expression right, const Type* hint) {
    if (!right.is_number()) left = settle(context, std::move(left), hint);
    if (left.is_error()) return left;
    return make::binary(context.types, op, std::move(left), make::convert(std::move(right), context.types.u8));
}

Expression apply_arithmetic(Context& context, Operator op, Expression left, Expression right, const Type* hint) {
    for (const Expression* side : {&left, &right}) {
        const bool needs_whole = is_bitwise(op) || (is_shift(op) && side == &right);
        if (needs_whole ? side->type->is_whole() : side->type->is_number()) continue;
        const char* advice = "";
        if (side->type == context.types.truth && is_bitwise(op)) advice = "; join conditions with 'and' or 'or'";
        if (side->type == context.types.text && op == Operator::add)
            advice = "; texts cannot be joined, so print each part by itself";
        return context.fail(side->span, "{} is {}, but a {}number is needed here{}", context.quote(side->span),
                            describe(*side->type), needs_whole ? "whole " : "", advice);
    }
    if (is_shift(op)) return apply_shift(context, op, std::move(left), std::move(right), hint);
    const bool has_fixed = left.type == context.types.fixed || right.type == context.types.fixed;
    if (has_fixed && (op == Operator::multiply || op == Operator::divide)) {
        return scale_fixed(context, op, std::move(left), std::move(right));
    }
    if (!unify(context, left, right, op)) return context.invalid(left.span);
    if (is_division(op) && left.type->is_signed()) return divide_signed(context, op, std::move(left), std::move(right));
    return make::binary(context.types, op, std::move(left), std::move(right));
}

Expression apply_comparison(Context& context, Operator op, Expression left, Expression right) {
    if (!unify(context, left, right, op)) return context.invalid(left.span);
    if (left.type->is_scalar() || left.type->is_whole())
        return make::binary(context.types, op, std::move(left), std::move(right));
    if (left.kind == Expression::Kind::text && right.kind == Expression::Kind::text && !is_ordering(op)) {
        return make::number(context.types.truth, (left.text == right.text) == (op == Operator::equal) ? 1 : 0,
                            left.span);
    }
    const char* advice = left.type == context.types.text ? "for a choice of names, use an enum" : "compare its parts";
    return context.fail(left.span, "{} cannot be compared; {}", describe(*left.type), advice);
}

/// The type that the other side of a comparison or choice should take, if this side can say.
const Type* leading_type(const Types& types, const Expression& side, const Expression& other) {
    if (side.type == types.none) return nullptr;
    if (side.type->kind == Type::Kind::array) return other.type->kind == Type::Kind::view ? nullptr : side.type;
    if (side.type->kind == Type::Kind::member && other.type->kind == Type::Kind::actor) return nullptr;
    if (side.type->kind != Type::Kind::actor) return side.type;
    const Owner* known = other.type->kind == Type::Kind::actor ? other.type->owner : other.owner;
    return known == nullptr || known->is_built_on(side.type->owner) ? side.type : side.type->owner->root->type;
}

}  // namespace

bool unify(Context& context, Expression& left, Expression& right, Operator op) {
    if (left.is_error() || right.is_error()) return false;
    if (left.type == right.type) return true;
    if (left.type->is_number() && right.type->is_number()) return unify_numbers(context, left, right, op);
    const Type* common = leading_type(context.types, left, right);
    if (common == nullptr) common = leading_type(context.types, right, left);
    if (common == context.types.plain) common = context.types.i16;
    left = coerce(context, std::move(left), common);
    right = coerce(context, std::move(right), common);
    return !left.is_error() && !right.is_error();
}

Expression apply_binary(Context& context, Operator op, Expression left, Expression right, const Type* hint) {
    left = require_value(context, std::move(left));
    right = require_value(context, std::move(right));
    if (left.is_error() || right.is_error()) return context.invalid(left.span);
    if (is_comparison(op)) return apply_comparison(context, op, std::move(left), std::move(right));
    Expression result = apply_arithmetic(context, op, std::move(left), std::move(right), hint);
    if (std::abs(result.number) > syntax::largest_number) return context.fail(result.span, "this number is too large");
    return result;
}

Expression apply_unary(Context& context, Operator op, Expression operand) {
    const Types& types = context.types;
    const Span span = operand.span;
    if (op == Operator::opposite) {
        operand = as_condition(context, std::move(operand));
        return operand.is_error() ? operand : make::opposite(types, std::move(operand));
    }
    if (op == Operator::negate && operand.type == types.u8) {
        context.warn(span, "{0} is a u8, which cannot be negative, so the '-' wraps it round; write -int(...)",
                     context.quote(span));
    }
    if (op == Operator::negate)
        return apply_binary(context, Operator::subtract, make::number(types.plain, 0, span), std::move(operand));
    return apply_binary(context, Operator::bit_xor, std::move(operand), make::number(types.plain, -1, span));
}

}  // namespace pulo::front
