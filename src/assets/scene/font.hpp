#pragma once

#include <string>
#include <vector>

#include "assets/scene/plan.hpp"

namespace pulo::assets {

struct Font {
    std::u32string characters;  ///< all that it has
    std::vector<Glyph> in_use;
};

/// The game's font, or Pulo's own. It reports any character of the maps' texts that it lacks.
Font read_font(const Stage& stage, std::span<const MapText> texts);

}  // namespace pulo::assets
