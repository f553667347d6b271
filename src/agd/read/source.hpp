#pragma once

#include "agd/game.hpp"
#include "base/diagnostics.hpp"

namespace pulo::agd {

/// Adds the data and the events of one text file to the game.
void read_source(FileId file, const Sources& sources, Game& game, Diagnostics& diagnostics);

/// The type itself, or with a warning the one that stands in for it.
std::uint8_t known_block_type(std::uint8_t type, Span span, Diagnostics& diagnostics);

/// Sets the game's keys from ASCII codes in MPAGD's order: up, down, left, right, the fires, the options.
void set_controls(Game& game, ByteView codes, Span span, Diagnostics& diagnostics);

}  // namespace pulo::agd
