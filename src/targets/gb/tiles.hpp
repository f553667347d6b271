// The pixels of video memory, packed as lib/drivers/gb/scene/tiles.pulo reads them.
#pragma once

#include <compare>
#include <vector>

#include "assets/image.hpp"
#include "base/bytes.hpp"

namespace pulo::targets::gb {

/// What a pixel's two bits are on each console. Tiles are images whose red is the one, and whose green is the other.
constexpr assets::Colour tile_pixel(int on_colour, int on_original) {
    return {low_byte(on_colour), low_byte(on_original)};
}

/// The bits that both the packed tiles and the console's sprites use.
constexpr std::uint8_t flip_bits(assets::Flip flip) {
    return low_byte((flip.horizontal ? 0x20 : 0) | (flip.vertical ? 0x40 : 0));
}
constexpr assets::Flip every_flip[] = {{}, {.horizontal = true}, {.vertical = true}, {true, true}};

/// An 8x8 tile as a shape, which it shares with its mirror images and its other colourings.
struct Tile {
    explicit Tile(const assets::Image& pixels);

    Bytes shape;               ///< one plane of 8 bytes for two kinds of pixel, two for more, and none for one
    std::uint8_t colours = 0;  ///< two bits for each kind of pixel, from the lowest
    std::uint8_t greys = 0;
    std::uint8_t flips = 0;

    auto operator<=>(const Tile&) const = default;
};

/// A tile costs least after one of the same shape, or of the same colours.
Bytes pack_tiles(const std::vector<Tile>& tiles);

}  // namespace pulo::targets::gb
