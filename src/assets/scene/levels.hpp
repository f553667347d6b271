#pragma once

#include "assets/pulo_text.hpp"
#include "assets/scene/stage.hpp"

namespace pulo::assets {

/// Writes the tables of cells, blocks, levels and placements, and gives `art` its cells and levels.
void pack_levels(const Stage& stage, std::span<const Size> picture_sizes, PuloText& tables, SceneArt& art);

/// The shortest form of some blocks in the runs of the table `level_blocks`.
Bytes pack_runs(ByteView blocks);

}  // namespace pulo::assets
