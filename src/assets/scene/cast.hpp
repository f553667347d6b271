// The actors that a level places, as a whole: that each has room where it stands, and that the game has room for all.
#pragma once

#include <span>

#include "assets/scene/tiles.hpp"

namespace pulo::assets {

/// Moves each actor that reaches less than half way into a wall just clear of it. The engine looks only at the tiles
/// that an actor enters, so one that started in a wall would go through it. `picture_sizes` is by a picture's id.
void move_clear_of_walls(const Stage& stage, const Tiles& tiles, std::span<const Size> picture_sizes, Plan& plan);

/// Reports at `span` if there are more actors than a level holds, or more would wake together than `actor_limit`.
void check_numbers(const Stage& stage, std::span<const Placement> placements, Span span);

/// The setting `star`; else the game's kind called Hero; else its first kind; else 0.
std::uint8_t star_kind(const Stage& stage);

/// Warns of a level of play that lacks the game's hero.
void check_for_hero(const Stage& stage, const front::Member& level, std::span<const Placement> placements);

}  // namespace pulo::assets
