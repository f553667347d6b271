#include "assets/tiled/map.hpp"

#include <cmath>

#include "assets/tiled/reading.hpp"

namespace pulo::assets::tiled {

int nearest_pixel(double place) {
    constexpr double far_away = 1 << 27;  // beyond any map, and still safe to add to
    return static_cast<int>(std::clamp(std::floor(place + 0.5), -far_away, far_away));
}

const TileNotes& Tile::notes() const {
    static const TileNotes blank;
    if (tileset == nullptr) return blank;
    const auto found = tileset->notes.find(id);
    return found == tileset->notes.end() ? blank : found->second;
}

Tile Map::tile(std::uint32_t gid) const { return find_tile(tilesets, gid); }

Rectangle Layer::used_places() const {
    Rectangle used;
    for (int row = places.y; row < places.bottom(); ++row) {
        for (int column = places.x; column < places.right(); ++column) {
            if (gid_at(column, row) != 0) used = united(used, {column, row, 1, 1});
        }
    }
    return used;
}

bool is_map_file(const std::string& path) {
    const std::string extension = extension_of(path);
    return extension == ".tmx" || extension == ".tmj" || extension == ".json" || extension == ".xml";
}

}  // namespace pulo::assets::tiled
