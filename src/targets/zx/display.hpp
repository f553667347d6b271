// The Spectrum's screen: where its bytes lie, and which colours it has.
#pragma once

#include <array>
#include <compare>
#include <cstdint>

#include "assets/image.hpp"

namespace pulo::targets::zx {

inline constexpr int screen_width = 256;
inline constexpr int screen_height = 192;
inline constexpr std::uint16_t screen_start = 0x4000;
inline constexpr std::uint16_t attributes_start = 0x5800;
inline constexpr std::uint16_t screen_end = 0x5B00;

/// By the machine's numbers, which also run from dark to light.
enum class Hue : std::uint8_t { black, blue, red, magenta, green, cyan, yellow, white };

/// One of the machine's colours.
struct Shade {
    Hue hue = Hue::black;
    bool bright = true;

    auto operator<=>(const Shade&) const = default;
};

assets::Colour colour_of(Shade shade);

/// The shade that people would call by the same name: brown is red, and orange is yellow.
Shade shade_of(assets::Colour colour);

/// Whether it is one of the machine's colours, as some editor's palette has them.
bool is_spectrum_colour(assets::Colour colour);

/// Whether a plain cell of this hue is best thought of as paper, on which lighter things are drawn.
constexpr bool is_dark(Hue hue) { return hue <= Hue::red; }

/// 8x8 pixels in two colours. The ink is always the lighter, so a sprite's set bits look light over any cell.
struct Cell {
    static constexpr int size = 8;
    template <class T>
    using Grid = std::array<std::array<T, size>, size>;  ///< by row, then column

    std::array<std::uint8_t, size> rows{};  ///< bit 7 is the leftmost pixel, and a set bit is ink
    Hue ink = Hue::white;
    Hue paper = Hue::black;
    bool bright = true;

    /// The pixels must have at most two hues. Cells that look the same come out equal.
    static Cell of(const Grid<Hue>& pixels, bool bright);

    bool is_ink(int x, int y) const { return (rows[static_cast<std::size_t>(y)] << x & 0x80) != 0; }
    Hue hue_at(int x, int y) const { return is_ink(x, y) ? ink : paper; }
    int ink_pixels() const;
    bool is_plain() const { return ink_pixels() % (size * size) == 0; }
    std::uint8_t attribute() const;
    assets::Image image() const;

    auto operator<=>(const Cell&) const = default;
};

/// Counts votes for hues.
class Tally {
public:
    void add(Hue hue) { ++votes_[static_cast<std::size_t>(hue)]; }
    void strike_out(Hue hue) { votes_[static_cast<std::size_t>(hue)] = 0; }
    int votes(Hue hue) const { return votes_[static_cast<std::size_t>(hue)]; }
    int hues() const;
    /// Of equals, the lighter.
    Hue winner(Hue if_none) const;

private:
    std::array<int, 8> votes_{};
};

}  // namespace pulo::targets::zx
