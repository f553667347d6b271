// Laying pictures on one another.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assets/image.hpp"

namespace pulo::assets {

/// From "#rgb", "#rrggbb" or Tiled's "#aarrggbb". The "#" may be left out.
std::optional<Colour> parse_colour(std::string_view text);
/// "#rrggbb"
std::string colour_name(Colour colour);

/// The product of two fractions of 255, rounded.
constexpr std::uint8_t times(int first, int second) { return static_cast<std::uint8_t>((first * second + 127) / 255); }

/// `top` seen in front of `below`.
Colour over(Colour below, Colour top);

/// Lays `top` on `below` with its top left corner at `x`, `y`. `mix(below, top)` gives each pixel's new colour.
template <class Mix>
void paint(Image& below, const Image& top, int x, int y, Mix mix) {
    const Rectangle part = overlap({x, y, top.width, top.height}, below.area());
    for (int row = part.y; row < part.bottom(); ++row) {
        Colour* to = &below.at(part.x, row);
        const Colour* from = &top.at(part.x - x, row - y);
        for (int n = 0; n < part.width; ++n) {
            if (from[n].alpha != 0) to[n] = mix(to[n], from[n]);
        }
    }
}

void paint(Image& below, const Image& top, int x, int y);

/// With the nearest pixel for each new one.
Image scaled(const Image& image, int width, int height);

/// Makes every pixel of this colour invisible. False if there was none.
bool remove_colour(Image& image, Colour key);

/// The least rectangle that holds all that is visible within `area`.
Rectangle visible_part(const Image& image, Rectangle area);
bool is_opaque(const Image& image);

}  // namespace pulo::assets
