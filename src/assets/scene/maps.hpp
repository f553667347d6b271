// The three ways to lay out a level: in text, as a picture, and in Tiled.
#pragma once

#include <optional>

#include "assets/scene/legend.hpp"
#include "assets/scene/tiles.hpp"
#include "assets/tiled/atlas.hpp"

namespace pulo::assets {

/// What the reader of a map works from.
struct LevelSource {
    const Stage& stage;
    const Tiles& tiles;
    tiled::Atlas& atlas;
    const front::Member& level;
    /// Gains the library's members that a map names, but that are not in use yet.
    std::set<std::string, std::less<>>& wanted;
    Legend legend{stage, level};

    /// A plan with only the level's backdrop in it. Nothing, with an error at `span`, if it would be too large.
    std::optional<Plan> start_plan(std::int64_t width, std::int64_t height, Span span) const;
};

/// Lays a drawn map over `plan`, which it starts if there is none.
void lay_text_map(const LevelSource& source, const front::Setting& map, std::optional<Plan>& plan);

std::optional<Plan> plan_picture_map(const LevelSource& source, const front::Setting& file);
std::optional<Plan> plan_tiled_map(const LevelSource& source, const front::Setting& file);

/// Everything in a level. After an error, as much as could be read.
Plan plan_level(const LevelSource& source);

}  // namespace pulo::assets
