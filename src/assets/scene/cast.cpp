#include "assets/scene/cast.hpp"

#include <cstdlib>

namespace pulo::assets {
namespace {

/// How much wider and higher than the view is the part of a map in which actors wake. See lib/engine/placing.pulo.
constexpr int waking_margin = 96;

Rectangle hitbox_of(const Stage& stage, std::span<const Size> picture_sizes, const Placement& placement) {
    const front::Member& kind = stage.actor(placement.kind);
    Size size = size_in(setting(kind, "hitbox"));
    if (size.empty()) size = picture_sizes[static_cast<std::size_t>(number(kind, "sprite"))];
    return {placement.x - size.width / 2, placement.y - size.height, size.width, size.height};
}

bool covers_solid_tile(const Plan& plan, const Tiles& tiles, Rectangle box) {
    const Rectangle inside = overlap(box, plan.area());
    const int size = plan.tile_size();
    for (int row = inside.y / size; row * size < inside.bottom(); ++row) {
        for (int column = inside.x / size; column * size < inside.right(); ++column) {
            if (tiles[behaviour_of(plan.at(column, row))].is_solid()) return true;
        }
    }
    return false;
}

/// No shift, and each of less than half its length that brings the end of a stretch out to the edge of a tile.
std::vector<int> shifts_to_try(int start, int length, int tile_size) {
    std::vector<int> shifts{0};
    for (int shift = 1; 2 * shift < length; ++shift) {
        if ((start + length - shift) % tile_size == 0) shifts.push_back(-shift);
        if ((start + shift) % tile_size == 0) shifts.push_back(shift);
    }
    return shifts;
}

/// The most placements that any rectangle of this size holds.
std::ptrdiff_t most_within(std::span<const Placement> placements, Size size) {
    std::ptrdiff_t most = 0;
    for (const Placement& leftmost : placements) {
        std::vector<int> ys;
        for (const Placement& other : placements) {
            if (other.x >= leftmost.x && other.x < leftmost.x + size.width) ys.push_back(other.y);
        }
        std::sort(ys.begin(), ys.end());
        for (auto top = ys.begin(); top != ys.end(); ++top) {
            most = std::max(most, std::lower_bound(top, ys.end(), *top + size.height) - top);
        }
    }
    return most;
}

/// As in lib/engine/flow.pulo.
bool is_in_order_of_play(const Stage& stage, const front::Member& level) {
    for (const std::string_view screen : {"title_level", "game_over_level", "ending_level"}) {
        if (setting(stage.catalogue.settings, screen).number == level.id) return false;
    }
    return has_map(level) && number(level, "aside") == 0 && number(level, "piece") == 0;
}

}  // namespace

void move_clear_of_walls(const Stage& stage, const Tiles& tiles, std::span<const Size> picture_sizes, Plan& plan) {
    const bool has_sides = setting(stage.catalogue.settings, "endless").number == 0;
    const auto is_clear = [&](Rectangle box) {
        return !(has_sides && (box.x < 0 || box.right() > plan.area().width)) && !covers_solid_tile(plan, tiles, box);
    };
    for (Placement& placement : plan.placements) {
        const Rectangle box = hitbox_of(stage, picture_sizes, placement);
        int shortest = box.width + box.height;
        Rectangle best = box;
        for (const int down : shifts_to_try(box.y, box.height, plan.tile_size())) {
            for (const int across : shifts_to_try(box.x, box.width, plan.tile_size())) {
                const Rectangle moved{box.x + across, box.y + down, box.width, box.height};
                const int distance = std::abs(across) + std::abs(down);
                if (distance >= shortest || !is_clear(moved)) continue;
                shortest = distance;
                best = moved;
            }
        }
        placement.x += best.x - box.x;
        placement.y += best.y - box.y;
    }
}

void check_numbers(const Stage& stage, std::span<const Placement> placements, Span span) {
    if (placements.size() > Plan::most_placed) {
        return stage.diagnostics.error(
            span, "this level has {} actors, and the limit is {}; make collectable tiles of some, or split it",
            placements.size(), Plan::most_placed);
    }
    const std::int64_t limit = setting(stage.catalogue.settings, "actor_limit").number;
    if (std::ssize(placements) <= limit) return;
    const std::ptrdiff_t most =
        most_within(placements, {stage.view.width + waking_margin, stage.view.height + waking_margin});
    if (most <= limit) return;
    stage.diagnostics.warning(span,
                              "this level has {} actors close together, and only {} can be alive at once, so some may "
                              "be missing; raise actor_limit, or make collectable tiles of some",
                              most, limit);
}

std::uint8_t star_kind(const Stage& stage) {
    const std::int64_t chosen = setting(stage.catalogue.settings, "star").number;
    if (chosen != 0) return low_byte(chosen);
    std::uint8_t first = 0;
    for (const front::Member& kind : stage.family("actor")) {
        const bool in_game = kind.span.file != FileId::none &&
                             !stage.gallery.sources()[kind.span.file].path.starts_with(front::library_prefix);
        if (in_game && kind.name == "Hero") return kind.id;
        if (in_game && first == 0) first = kind.id;
    }
    return first;
}

void check_for_hero(const Stage& stage, const front::Member& level, std::span<const Placement> placements) {
    const std::uint8_t star = star_kind(stage);
    // After an error the map may be incomplete, and a game that spawns actors may spawn its hero.
    if (star == 0 || stage.diagnostics.has_errors() || stage.catalogue.names.contains("spawn")) return;
    const std::string& name = stage.actor(star).name;
    const bool is_meant = name == "Hero" || setting(stage.catalogue.settings, "star").given;
    const auto is_star = [&](const Placement& placement) { return placement.kind == star; };
    if (!is_meant || !is_in_order_of_play(stage, level) || std::any_of(placements.begin(), placements.end(), is_star))
        return;
    stage.diagnostics.warning(level.span,
                              "this level has no {0}, so there is nobody to play; put one in its map, or add a line "
                              "such as: place {0}, 24, 48",
                              name);
}

}  // namespace pulo::assets
