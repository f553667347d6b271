#pragma once

#include <string>
#include <vector>

#include "assets/scene/stage.hpp"

namespace pulo::assets {

struct Font {
    std::u32string characters;  ///< all that it has
    std::vector<Glyph> in_use;
};

/// The game's font, or Pulo's own.
Font read_font(const Stage& stage);

}  // namespace pulo::assets
