// Works out the type and value of a declaration when it is first needed.
#pragma once

#include "front/check/context.hpp"

namespace pulo::front {

/// Settles all of a symbol but a function's body. False, and reported at `use`, if it depends on itself.
bool resolve(Program& program, Symbol& symbol, Span use);

const Type* resolve_type(Context& context, const syntax::Type& type);
/// The type of that name, if there is one.
const Type* type_named(Context& context, const syntax::Name& name);

/// A binding's value as its declared type. Where it declares `T[]` and lists its values, it is an array of them.
Expression check_initial(Context& context, const syntax::Binding& binding);
/// A constant whole number in a range. If it is not, that is reported, and it counts as `least`.
std::int64_t check_count(Context& context, const syntax::Expression& source, std::int64_t least, std::int64_t most);

/// One of the functions, variables or settings of `lib/core` that the compiler relies on.
Symbol& core_symbol(Program& program, std::string_view name);

}  // namespace pulo::front
