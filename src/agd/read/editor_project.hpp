#pragma once

#include "agd/game.hpp"
#include "base/diagnostics.hpp"

namespace pulo::agd {

/// Adds the Spectrum's pictures, the rooms and the map of an `.apj` to the game, as MPAGD's editor would export them.
/// Messages point at `game.span`. The project's events and messages are in text files of their own.
void read_editor_project(ByteView bytes, Game& game, Diagnostics& diagnostics);

}  // namespace pulo::agd
