// The colours of the ZX Spectrum. This header needs no library, because the browser's renderer uses it too.
#pragma once

#include "assets/image.hpp"

namespace pulo::assets {

/// One of the eight colours, whose bits are blue, red and green.
constexpr Colour spectrum_colour(int number, bool bright) {
    const std::uint8_t full = bright ? 255 : 205;
    const auto level = [&](int bit) { return (number & bit) != 0 ? full : std::uint8_t{0}; };
    return {level(2), level(4), level(1), 255};
}

/// The two colours of a cell with this attribute byte.
constexpr Colour spectrum_ink(std::uint8_t attribute) { return spectrum_colour(attribute, (attribute & 64) != 0); }
constexpr Colour spectrum_paper(std::uint8_t attribute) {
    return spectrum_colour(attribute >> 3, (attribute & 64) != 0);
}

}  // namespace pulo::assets
