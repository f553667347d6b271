// The actors that a level places, as a whole: that each has room where it stands, and that the game has room for all.
#pragma once

#include <span>

#include "assets/scene/tiles.hpp"

namespace pulo::assets {

/// Moves each actor that reaches less than half way into a wall just clear of it. The engine looks only at the tiles
/// that an actor enters, so one that started in a wall would go through it. `picture_sizes` is by a picture's id.
void move_clear_of_walls(const Stage& stage, const Tiles& tiles, std::span<const Size> picture_sizes, Plan& plan);

/// Warns at `span` if more actors would wake together than `actor_limit` allows.
void check_crowding(const Stage& stage, std::span<const Placement> placements, Span span);

}  // namespace pulo::assets
