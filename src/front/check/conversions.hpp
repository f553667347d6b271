#pragma once

#include "front/check/context.hpp"

namespace pulo::front {

/// The value as the wanted type, if it goes there without a written conversion. Otherwise that is reported.
Expression coerce(Context& context, Expression value, const Type* wanted);

/// A written conversion, such as `u8(x)`.
Expression cast(Context& context, Expression value, const Type* wanted);

/// Gives a plain number the type that it has when nothing decides: `hint` if it fits, or else int or u16.
Expression settle(Context& context, Expression value, const Type* hint = nullptr);

/// Whether a number is not zero, or an actor or member is not `none`.
Expression as_condition(Context& context, Expression value);

Expression require_value(Context& context, Expression value);
Expression require_constant(Context& context, Expression value);

/// Whether a place lies in memory as one run of bytes.
bool has_address(const Expression& place);

}  // namespace pulo::front
