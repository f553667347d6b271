#include "assets/paint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <span>

namespace pulo::assets {

std::optional<Colour> parse_colour(std::string_view text) {
    if (text.starts_with('#')) text.remove_prefix(1);
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, 16);
    if (error != std::errc() || end != text.end()) return std::nullopt;
    if (text.size() == 3) return rgb(((value & 0xF00) << 8 | (value & 0xF0) << 4 | (value & 0xF)) * 0x11);
    if (text.size() != 6 && text.size() != 8) return std::nullopt;
    Colour colour = rgb(value);
    if (text.size() == 8) colour.alpha = static_cast<std::uint8_t>(value >> 24);
    return colour;
}

std::string colour_name(Colour colour) {
    return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
}

Colour over(Colour below, Colour top) {
    if (top.alpha == 0) return below;
    if (top.alpha == 255 || below.alpha == 0) return top;
    const int alpha = top.alpha + below.alpha - times(top.alpha, below.alpha);
    const auto mix = [&](int from, int to) {
        return static_cast<std::uint8_t>(from + (to - from) * top.alpha / alpha);
    };
    return {mix(below.red, top.red), mix(below.green, top.green), mix(below.blue, top.blue),
            static_cast<std::uint8_t>(alpha)};
}

void paint(Image& below, const Image& top, int x, int y) { paint(below, top, x, y, over); }

Image scaled(const Image& image, int width, int height) {
    Image result(width, height);
    const auto nearest = [](std::int64_t place, std::int64_t from, std::int64_t to) {
        return static_cast<int>(((2 * place + 1) * from - 1) / (2 * to));
    };
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            result.at(x, y) = image.at(nearest(x, image.width, width), nearest(y, image.height, height));
        }
    }
    return result;
}

bool remove_colour(Image& image, Colour key) {
    const auto first = std::find(image.pixels.begin(), image.pixels.end(), key);
    std::replace(first, image.pixels.end(), key, Colour{});
    return first != image.pixels.end();
}

Rectangle visible_part(const Image& image, Rectangle area) {
    const auto is_visible = [](Colour pixel) { return pixel.alpha != 0; };
    const Rectangle inside = overlap(area, image.area());
    Rectangle part;
    for (int y = inside.y; y < inside.bottom(); ++y) {
        const std::span row(&image.at(inside.x, y), static_cast<std::size_t>(inside.width));
        const auto first = std::find_if(row.begin(), row.end(), is_visible);
        if (first == row.end()) continue;
        const auto end = std::find_if(row.rbegin(), row.rend(), is_visible).base();
        part = united(part, {inside.x + static_cast<int>(first - row.begin()), y, static_cast<int>(end - first), 1});
    }
    return part;
}

bool is_opaque(const Image& image) {
    return std::all_of(image.pixels.begin(), image.pixels.end(), [](Colour pixel) { return pixel.alpha == 255; });
}

}  // namespace pulo::assets
