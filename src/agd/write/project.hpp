#pragma once

#include "agd/game.hpp"
#include "agd/import.hpp"

namespace pulo::agd {

/// The game as a project on top of `lib/classic`. It must have been read without errors.
Project write_project(const Game& game, Switches switches);

}  // namespace pulo::agd
