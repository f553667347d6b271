// Shares the Game Boy Color's eight palettes among tiles.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "assets/image.hpp"

namespace pulo::targets::gb {

using ColourSet = std::set<assets::Colour>;

constexpr std::size_t palette_count = 8;

/// With five bits for each of red, green and blue, and every pixel either solid or invisible.
assets::Colour in_console_colours(assets::Colour colour);
assets::Image in_console_colours(assets::Image image);

/// Of its solid pixels.
ColourSet colours_in(const assets::Image& image);

/// The square of how different two colours look.
int distance_between(assets::Colour one, assets::Colour other);

class Palettes {
public:
    /// No set has more than `size` colours. If they need too many palettes, the nearest colours become one.
    Palettes(const std::vector<ColourSet>& sets, std::size_t size);

    /// The palette for one of the sets.
    std::uint8_t find(const ColourSet& set) const;
    /// Where one of that set's colours stands in it.
    std::uint8_t place_of(assets::Colour colour, std::uint8_t palette) const;
    /// Four colours for each palette as the console takes them, starting at `first_place`.
    std::vector<std::uint16_t> words(std::size_t first_place) const;

    /// The first set that had no room with its true colours, if there was one.
    std::optional<std::size_t> first_misfit;

private:
    ColourSet as_shown(const ColourSet& set) const;

    std::vector<ColourSet> palettes_;
    std::map<assets::Colour, assets::Colour> stand_ins_;
};

}  // namespace pulo::targets::gb
