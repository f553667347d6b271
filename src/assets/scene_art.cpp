#include "assets/scene_art.hpp"

#include <fmt/core.h>

namespace pulo::assets {

std::string Origin::describe(int across, int down) const {
    return file.empty() ? "the background" : fmt::format("'{}' at {}, {}", file, x + across, y + down);
}

Art Art::cropped(Rectangle part) const {
    const auto crop = [&](const Drawing& whole) {
        const Origin& from = whole.origin;
        return Drawing{whole.image.cropped(part), {from.span, from.file, from.x + part.x, from.y + part.y}};
    };
    Art result{crop(common)};
    if (zx) result.zx = crop(*zx);
    if (gb) result.gb = crop(*gb);
    return result;
}

std::array<Image, 3> Art::pixels() const {
    const auto if_other = [&](const std::optional<Drawing>& own) {
        return own && own->image != common.image ? own->image : Image();
    };
    return {common.image, if_other(zx), if_other(gb)};
}

bool SceneArt::can_scroll() const {
    return endless || std::any_of(levels.begin(), levels.end(), [&](const CellMap& level) { return scrolls(level); });
}

void check_map_size(const SceneArt& art, int most_bytes, std::string_view holder, Diagnostics& diagnostics) {
    if (art.levels.empty() || art.map_stride * art.map_rows <= most_bytes) return;
    const auto with_most = [&](int CellMap::*cells) -> const CellMap& {
        return *std::max_element(art.levels.begin(), art.levels.end(),
                                 [&](const CellMap& one, const CellMap& other) { return one.*cells < other.*cells; });
    };
    const CellMap& widest = with_most(&CellMap::columns);
    const CellMap& highest = with_most(&CellMap::rows);
    const int cells_a_tile = art.tile_size / cell_size;
    const std::string width = &widest == &highest
                                  ? fmt::format("{} wide", widest.columns / cells_a_tile)
                                  : fmt::format("{} is {} wide", widest.name, widest.columns / cells_a_tile);
    diagnostics.error(highest.span,
                      "this level is {} tiles high and {}, so the map takes {} bytes, and {} has room for {}; beside "
                      "that width, levels can be {} tiles high, and twice that if none is over {} wide",
                      highest.rows / cells_a_tile, width, art.map_stride * art.map_rows, holder, most_bytes,
                      most_bytes / art.map_stride / cells_a_tile, art.map_stride / 2 / cells_a_tile);
}

}  // namespace pulo::assets
