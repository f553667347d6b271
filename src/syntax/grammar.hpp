// The rules of the grammar that one file of the parser needs from another.
#pragma once

#include "syntax/cursor.hpp"

namespace pulo::syntax {

Expression parse_expression(Cursor& cursor);
/// An expression, or two with `to` or `until` between them.
Expression parse_range_or_expression(Cursor& cursor);
/// One or more, between commas.
std::vector<Expression> parse_expressions(Cursor& cursor);
/// The operator of `+=` or one of its kin.
std::optional<Operator> update_operator(const Token& token);

Type parse_type(Cursor& cursor);
/// `name`, then `: type` and `= value` if they are there.
Binding parse_binding(Cursor& cursor);
/// The same, where it is not one of a list.
Binding parse_lone_binding(Cursor& cursor);
Block parse_block(Cursor& cursor);

Declaration parse_declaration(Cursor& cursor);

}  // namespace pulo::syntax
