// An Aseprite file, taken apart but not yet unpacked. It points into the file's bytes.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "assets/sheet.hpp"
#include "base/files.hpp"

namespace pulo::assets::aseprite {

inline constexpr int no_layer = -1;

struct Layer {
    bool shown = true;  ///< it and its groups are visible, and it is not a reference
    bool is_background = false;
    bool is_group = false;
    /// The nearest group round it that is drawn apart and then blended as a whole.
    int drawn_in = no_layer;
    int mode = 0;
    int opacity = 255;
    std::uint32_t tileset = 0;
};

/// A grid of pixels, or of tiles.
struct Grid {
    int width = 0;
    int height = 0;
    std::string_view data;
    bool compressed = true;

    std::int64_t area() const { return std::int64_t{width} * height; }
};

/// Which bits of a tile map's entries mean what.
struct TileBits {
    std::size_t bytes = 0;  ///< in an entry; 0 if the cel holds pixels
    std::uint32_t id = 0;
    std::uint32_t horizontal = 0;
    std::uint32_t vertical = 0;
    std::uint32_t diagonal = 0;
};

struct Cel {
    int x = 0;
    int y = 0;
    int opacity = 255;
    int lift = 0;  ///< how many layers in front of its own it is drawn
    Grid grid;
    TileBits tiles;
};

struct Tileset {
    int tile_height = 0;
    Grid pixels;  ///< the tiles in a column
};

struct PaletteChange {
    std::uint8_t index = 0;
    Colour colour;
};

struct Frame {
    int milliseconds = 0;
    std::map<int, Cel> cels;  ///< by layer
    std::vector<PaletteChange> palette;
};

struct Document {
    int width = 0;
    int height = 0;
    std::size_t pixel_bytes = 0;  ///< 4 for RGBA, 2 for grey and alpha, 1 for an index
    std::uint8_t transparent_index = 0;
    std::vector<Layer> layers;  ///< from the back
    std::vector<Frame> frames;
    std::map<std::uint32_t, Tileset> tilesets;
    std::vector<Tag> tags;

    const Layer& layer(int number) const { return layers[static_cast<std::size_t>(number)]; }
    /// Null if the cel, which is in the layer `number`, holds pixels.
    const Tileset* tileset_of(const Cel& cel, int number) const {
        return cel.tiles.bytes == 0 ? nullptr : &tilesets.at(layer(number).tileset);
    }
};

Result<Document> parse(std::string_view file);

/// The reason for refusing a damaged file. Frames count from 1.
std::string damage(std::string_view how, std::size_t frame);

}  // namespace pulo::assets::aseprite
