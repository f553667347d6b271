#pragma once

#include "agd/read/tokens.hpp"

namespace pulo::agd {

/// Reads an event's statements, up to the next directive. It pairs loose operands and closes blocks as MPAGD does.
/// What follows a DEFINEPARTICLE goes to the game's `particle_event`.
void read_script(int event, Tokens& tokens, Game& game, Diagnostics& diagnostics);

/// Says that MPAGD has no such word, and which one may have been meant.
void report_unknown(const Token& token, const Tokens& tokens, Diagnostics& diagnostics);

}  // namespace pulo::agd
