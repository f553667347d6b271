#include "targets/gb/tiles.hpp"

#include <algorithm>

#include "assets/scene_art.hpp"

namespace pulo::targets::gb {
namespace {

using assets::cell_size;

// A tile's first byte holds its flips, and these. Without `same_shape`, its low bits count the planes that follow.
constexpr std::uint8_t same_shape = 0x03;
constexpr std::uint8_t new_colours = 0x80;

}  // namespace

Tile::Tile(const assets::Image& pixels) {
    for (const assets::Flip flip : every_flip) {
        const assets::Image turned = pixels.flipped(flip);
        std::vector<assets::Colour> kinds;
        Bytes planes(std::size_t{2} * cell_size);
        for (std::size_t n = 0; n < turned.pixels.size(); ++n) {
            const auto kind = std::find(kinds.begin(), kinds.end(), turned.pixels[n]) - kinds.begin();
            if (kind == std::ssize(kinds)) kinds.push_back(turned.pixels[n]);
            for (const std::size_t plane : {0U, 1U}) {
                std::uint8_t& row = planes[plane * cell_size + n / cell_size];
                row = low_byte(row << 1 | (kind >> plane & 1));
            }
        }
        assert(kinds.size() <= 4);
        planes.resize(std::min<std::size_t>(kinds.size() - 1, 2) * cell_size);
        if (flip_bits(flip) != 0 && planes >= shape) continue;

        shape = planes;
        flips = flip_bits(flip);
        colours = greys = 0;
        for (auto kind = kinds.rbegin(); kind != kinds.rend(); ++kind) {
            colours = low_byte(colours << 2 | kind->red);
            greys = low_byte(greys << 2 | kind->green);
        }
    }
}

Bytes pack_tiles(const std::vector<Tile>& tiles) {
    Bytes bytes;
    const Tile* last = nullptr;
    for (const Tile& tile : tiles) {
        const bool keeps_shape = last != nullptr && last->shape == tile.shape;
        const bool keeps_colours = last != nullptr && last->colours == tile.colours && last->greys == tile.greys;
        const int planes = static_cast<int>(tile.shape.size()) / cell_size;
        bytes.push_back(low_byte(tile.flips | (keeps_shape ? same_shape : planes) | (keeps_colours ? 0 : new_colours)));
        if (!keeps_colours) bytes.insert(bytes.end(), {tile.greys, tile.colours});
        if (!keeps_shape) bytes.insert(bytes.end(), tile.shape.begin(), tile.shape.end());
        last = &tile;
    }
    return bytes;
}

}  // namespace pulo::targets::gb
