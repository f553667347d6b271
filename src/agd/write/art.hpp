#pragma once

#include "agd/write/rooms.hpp"
#include "base/files.hpp"

namespace pulo::agd {

/// Describes the blocks, sprite images, objects and font, and adds their pictures to `files`.
Page write_art(const Game& game, const Usage& usage, const BlockSymbols& symbols, MemoryFiles& files);

}  // namespace pulo::agd
