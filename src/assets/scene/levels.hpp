#pragma once

#include "assets/pulo_text.hpp"
#include "assets/scene/plan.hpp"

namespace pulo::assets {

/// What maps bring into a game that its source does not show.
struct MapNeeds {
    std::vector<MapText> texts;
    std::set<std::string, std::less<>> members;  ///< of the library's, such as ready-made tiles
};

/// Writes the tables of cells, blocks, levels and placements, and gives `art` its cells and levels.
MapNeeds pack_levels(const Stage& stage, std::span<const Size> picture_sizes, PuloText& tables, SceneArt& art);

/// The shortest form of some blocks in the runs of the table `level_blocks`.
Bytes pack_runs(ByteView blocks);

}  // namespace pulo::assets
