#pragma once

#include "agd/write/page.hpp"
#include "agd/write/usage.hpp"

namespace pulo::agd {

/// By number, the character that stands for each block in the rooms' maps. Empty for one that is not used.
using BlockSymbols = std::vector<std::string>;

BlockSymbols choose_symbols(const Game& game, const Usage& usage);

/// The window, the world and the rooms.
Page write_rooms(const Game& game, const Usage& usage, const BlockSymbols& symbols);

}  // namespace pulo::agd
