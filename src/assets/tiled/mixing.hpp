// Tiled draws with Qt. These round as Qt does, so that a preview has the same pixels.
#pragma once

#include "assets/image.hpp"

namespace pulo::assets::tiled {

/// A pixel of a layer with this tint colour.
Colour tinted(Colour pixel, Colour tint);

/// A layer's opacity in 255ths.
std::uint8_t opacity_byte(double opacity);

/// A pixel of a layer, in front of what has been drawn.
Colour mixed(Colour below, Colour top, std::uint8_t opacity);

}  // namespace pulo::assets::tiled
