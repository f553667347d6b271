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

void check_crowding(const Stage& stage, std::span<const Placement> placements, Span span) {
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

}  // namespace pulo::assets
