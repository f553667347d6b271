// From full colour to the Spectrum's two colours a cell, and one ink a sprite.
//
// Shapes matter more than shades. The background keeps its exact outline; each thing takes its commonest hue; and its
// darker pixels, which are outlines and texture, become black.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "assets/image.hpp"
#include "targets/zx/display.hpp"

namespace pulo::targets::zx {

struct Background {
    assets::Colour drawn;  ///< the colour that stands for it in the art
    Shade shown;
};

/// `image` is 8x8. If it has only two of the machine's own colours, they are kept.
Cell convert_cell(const assets::Image& image, const Background& background);

/// The hues of the image's pixels, if they are all the machine's own colours or the background.
std::optional<Tally> own_hues(const assets::Image& image, const Background& background);

/// What a cell of the screen shows when the camera is `phase` pixels into `left`.
Cell convert_pair(const Cell& left, const Cell& right, int phase, Shade background);

enum class Dot : std::uint8_t { clear, dark, lit };

struct Sprite {
    int width = 0;
    int height = 0;
    std::vector<Dot> dots;  ///< row by row

    /// Clear outside the sprite.
    Dot at(int x, int y) const;
    assets::Image image(Shade lit) const;
};

/// Gives the lit pixels a dark rim, so that they stand out from any scenery.
Sprite convert_sprite(const assets::Image& image, Shade background);

/// The one ink for all these frames.
Hue choose_ink(std::span<const assets::Image* const> frames);

}  // namespace pulo::targets::zx
