#pragma once

#include "agd/game.hpp"
#include "base/diagnostics.hpp"

namespace pulo::agd {

/// Refuses a game that lacks something that all need or is past a limit, and warns of numbers that name nothing.
void check_game(const Game& game, Diagnostics& diagnostics);

}  // namespace pulo::agd
