#pragma once

#include <optional>
#include <vector>

#include "assets/scene/plan.hpp"
#include "base/table.hpp"

namespace pulo::assets {

struct Tile {
    std::optional<Art> art;  ///< a tile without a file is invisible
    Size size;
    std::uint8_t traits = 0;  ///< as in the table `cell_traits`

    bool is_solid() const;
    bool is_collectable() const;
};

/// The members of the family `tile`, after one for `none`.
using Tiles = Table<TileId, Tile>;

Tiles read_tiles(const Stage& stage);

/// Lays a tile with its top left corner at `x`, `y`.
void lay_tile(Plan& plan, const Tiles& tiles, TileId id, int x, int y);

}  // namespace pulo::assets
