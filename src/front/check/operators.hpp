#pragma once

#include "front/check/context.hpp"

namespace pulo::front {

/// Brings two values to one type. False, and reported, if they have none in common.
bool unify(Context& context, Expression& left, Expression& right, Operator op = Operator::add);

/// An arithmetic operator or a comparison. `hint` is the type of `1 << n`.
Expression apply_binary(Context& context, Operator op, Expression left, Expression right, const Type* hint = nullptr);

Expression apply_unary(Context& context, Operator op, Expression operand);

}  // namespace pulo::front
