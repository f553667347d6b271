#pragma once

#include "syntax/lexer.hpp"

namespace pulo::syntax {

/// Settles where statements and blocks end, so that one missing bracket gives one message. Line ends inside matched
/// ( ) and [ ] are dropped. A { or } that is missing is reported, and put where the indentation says.
void settle_layout(std::vector<Token>& tokens, const Sources& sources, Diagnostics& diagnostics);

}  // namespace pulo::syntax
