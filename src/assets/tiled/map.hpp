// A map of Tiled's, with its groups flattened and its templates filled in. Pictures are named, not yet read.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "assets/gallery.hpp"

namespace pulo::assets::tiled {

struct Property {
    std::string value;
    Span span;
};
using Properties = std::map<std::string, Property>;

struct PictureFile {
    std::string path;  ///< empty if there is none
    std::optional<Colour> key;
    Span span;
};

/// What a tileset says of one tile.
struct TileNotes {
    Span span;
    std::string class_name;
    Properties properties;
    PictureFile picture;                       ///< in a collection of pictures
    Rectangle part;                            ///< of that picture; empty for all of it
    std::optional<std::uint32_t> first_frame;  ///< if it is animated
};

struct Tileset {
    std::string name;
    Span span;
    PictureFile picture;
    int tile_width = 0;
    int tile_height = 0;
    int margin = 0;
    int spacing = 0;
    int offset_x = 0;
    int offset_y = 0;
    bool fits_grid = false;    ///< its tiles are scaled to the map's
    bool keeps_shape = false;  ///< when they are scaled
    std::string alignment;     ///< the point of a tile object that its place gives, such as "bottomleft"
    std::map<std::uint32_t, TileNotes> notes;
};

/// By first global id.
using TilesetsById = std::map<std::uint32_t, const Tileset*>;

struct Tile {
    const Tileset* tileset = nullptr;  ///< null for none
    std::uint32_t id = 0;
    Flip flip;

    /// Blank if the tileset has none.
    const TileNotes& notes() const;
};

struct Object {
    Span span;
    std::string id;
    std::string class_name;
    Properties properties;
    Rectangle area;  ///< in the map's pixels; a point has no size
    Tile tile;
    bool is_rotated = false;
    bool is_rectangle = true;
    bool is_text = false;
};

struct Layer {
    enum class Type { tiles, objects, picture };

    Type type = Type::tiles;
    Span span;
    std::string name;
    std::string class_name;
    // With those of its groups.
    bool visible = true;
    double opacity = 1;
    std::optional<Colour> tint;
    double offset_x = 0;
    double offset_y = 0;
    bool has_parallax = false;

    Rectangle places;                 ///< in tiles
    std::vector<std::uint32_t> gids;  ///< row by row: Tiled's global ids, with their flips
    std::vector<Object> objects;      ///< the visible ones, from the back
    PictureFile picture;
    bool repeats_x = false;
    bool repeats_y = false;

    /// The least rectangle of places that holds all of its tiles.
    Rectangle used_places() const;
    std::uint32_t gid_at(int column, int row) const {
        const int place = (row - places.y) * places.width + column - places.x;
        return gids[static_cast<std::size_t>(place)];
    }
};

struct Map {
    Span span;
    int tile_width = 0;
    int tile_height = 0;
    bool is_infinite = false;
    Rectangle places;  ///< in tiles; if it is infinite, Tiled's 16x16 chunks that hold any
    bool is_drawn_leftwards = false;
    bool is_drawn_upwards = false;
    std::optional<Colour> background;
    std::vector<Layer> layers;  ///< from the back
    TilesetsById tilesets;

    Tile tile(std::uint32_t gid) const;
    Rectangle in_pixels(Rectangle tiles) const {
        return {tiles.x * tile_width, tiles.y * tile_height, tiles.width * tile_width, tiles.height * tile_height};
    }
};

int nearest_pixel(double place);

constexpr int floor_divide(int value, int divisor) { return value / divisor - (value % divisor < 0 ? 1 : 0); }

/// By its extension.
bool is_map_file(const std::string& path);

}  // namespace pulo::assets::tiled
