#pragma once

#include "assets/image.hpp"

namespace pulo::assets::aseprite {

/// Aseprite numbers its blend modes from 0, which is "normal".
inline constexpr int blend_modes = 19;

/// Mixes by a layer's mode and opacity. Pixel art comes in runs, so it remembers its last answer.
class Blender {
public:
    Blender(int mode, int opacity) : mode_(mode), opacity_(opacity) {}

    /// `top` in front of `below`.
    Colour blend(Colour below, Colour top) {
        if (below != last_below_ || top != last_top_) last_mix_ = mix(last_below_ = below, last_top_ = top);
        return last_mix_;
    }

private:
    Colour mix(Colour below, Colour top) const;

    int mode_;
    int opacity_;
    Colour last_below_;
    Colour last_top_;
    Colour last_mix_;
};

}  // namespace pulo::assets::aseprite
