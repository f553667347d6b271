#pragma once

#include "front/check/context.hpp"

namespace pulo::front {

Block check_block(Context& context, const syntax::Block& source);

/// `loop`, `while`, `repeat` and `for`, all as the one loop of checked code. In loops.cpp.
Block check_loop(Context& context, const syntax::Statement& source);

/// Whether a variable, or a part of one, is what this expression names.
bool can_change(const Expression& place);

/// Code that gives a place its starting value, or zeros. Unlike an assignment, it can fill arrays.
Statement initialise(Program& program, const Expression& place, const std::optional<Expression>& value);

}  // namespace pulo::front
