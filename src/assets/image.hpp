// Pixels. This header needs no library, because the browser's renderer uses it too.
#pragma once

#include <algorithm>
#include <cassert>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace pulo::assets {

/// Red, green, blue and alpha, in that order in memory. Readers give every invisible pixel the value `Colour{}`.
struct Colour {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    std::uint8_t alpha = 0;

    /// Whether a machine, which cannot blend, draws this pixel.
    constexpr bool is_solid() const { return alpha >= 128; }
    /// How light it looks, from 0 to 255.
    constexpr int brightness() const { return (299 * red + 587 * green + 114 * blue) / 1000; }

    auto operator<=>(const Colour&) const = default;
    /// As one comparison, since it runs for every pixel.
    bool operator==(const Colour& other) const { return std::memcmp(this, &other, sizeof(Colour)) == 0; }
};

/// The opaque colour 0xRRGGBB.
constexpr Colour rgb(std::uint32_t value) {
    return {static_cast<std::uint8_t>(value >> 16), static_cast<std::uint8_t>(value >> 8),
            static_cast<std::uint8_t>(value), 255};
}

struct Rectangle {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    constexpr int right() const { return x + width; }
    constexpr int bottom() const { return y + height; }
    constexpr bool empty() const { return width <= 0 || height <= 0; }
    constexpr bool contains(int at_x, int at_y) const {
        return at_x >= x && at_y >= y && at_x < right() && at_y < bottom();
    }
};

/// What the two share, which is all zero if that is nothing.
constexpr Rectangle overlap(Rectangle first, Rectangle second) {
    const int x = std::max(first.x, second.x);
    const int y = std::max(first.y, second.y);
    const Rectangle both{x, y, std::min(first.right(), second.right()) - x,
                         std::min(first.bottom(), second.bottom()) - y};
    return both.empty() ? Rectangle{} : both;
}

/// The least that holds both.
constexpr Rectangle united(Rectangle first, Rectangle second) {
    if (first.empty() || second.empty()) return first.empty() ? second : first;
    const int x = std::min(first.x, second.x);
    const int y = std::min(first.y, second.y);
    return {x, y, std::max(first.right(), second.right()) - x, std::max(first.bottom(), second.bottom()) - y};
}

/// The eight ways to lay a picture down. The diagonal, which swaps x and y, comes first.
struct Flip {
    bool horizontal = false;
    bool vertical = false;
    bool diagonal = false;
};

struct Image {
    int width = 0;
    int height = 0;
    std::vector<Colour> pixels;  ///< row by row, from the top left

    Image() = default;
    Image(int columns, int rows, Colour fill = {})
        : width(columns),
          height(rows),
          pixels(static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows), fill) {}

    bool empty() const { return pixels.empty(); }
    Rectangle area() const { return {0, 0, width, height}; }
    bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
    Colour& at(int x, int y) { return pixels[offset(x, y)]; }
    const Colour& at(int x, int y) const { return pixels[offset(x, y)]; }

    /// A copy of a part. What lies outside the image is invisible.
    Image cropped(Rectangle part) const {
        Image result(part.width, part.height);
        const Rectangle inside = overlap(part, area());
        for (int y = inside.y; y < inside.bottom(); ++y) {
            std::copy_n(&at(inside.x, y), inside.width, &result.at(inside.x - part.x, y - part.y));
        }
        return result;
    }

    Image flipped(Flip flip) const {
        Image result = flip.diagonal ? Image(height, width) : Image(width, height);
        for (int y = 0; y < result.height; ++y) {
            for (int x = 0; x < result.width; ++x) {
                const int across = flip.horizontal ? result.width - 1 - x : x;
                const int down = flip.vertical ? result.height - 1 - y : y;
                result.at(x, y) = flip.diagonal ? at(down, across) : at(across, down);
            }
        }
        return result;
    }

    bool operator==(const Image&) const = default;
    /// Any order, so that images can be keys. The browser's library has no `<=>` for vectors.
    bool operator<(const Image& other) const {
        if (width != other.width) return width < other.width;
        if (height != other.height) return height < other.height;
        return !empty() && std::memcmp(pixels.data(), other.pixels.data(), pixels.size() * sizeof(Colour)) < 0;
    }

private:
    std::size_t offset(int x, int y) const {
        assert(contains(x, y));
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x);
    }
};

}  // namespace pulo::assets
