#pragma once

#include "assets/image.hpp"

namespace pulo::assets::aseprite {

/// Aseprite numbers its blend modes from 0, which is "normal".
inline constexpr int blend_modes = 19;

/// `top` in front of `below`, by a layer's mode and opacity.
Colour blend(int mode, Colour below, Colour top, int opacity);

}  // namespace pulo::assets::aseprite
