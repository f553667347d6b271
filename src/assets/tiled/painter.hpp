#pragma once

#include "assets/tiled/stamps.hpp"

namespace pulo::assets::tiled {

/// Draws a map's visible layers of tiles and pictures, pixel for pixel as Tiled exports them.
class Painter {
public:
    Painter(const Map& map, Gallery& gallery);

    int width() const { return extent_.width; }
    int height() const { return extent_.height; }

    /// Reads the pictures, and counts the work of drawing in bands of so many rows. False, with an error, if
    /// something cannot be drawn or the work is too much.
    bool prepare(int band_height);

    // These need `prepare` to have succeeded.
    Image draw(int top, int rows, Target target);
    /// Whether anything has a picture for this machine alone.
    bool has_own_art(Target target) const { return target == Target::zx ? has_zx_art_ : has_gb_art_; }

private:
    const Map& map_;
    Diagnostics& diagnostics_;
    Stamper stamper_;
    Rectangle extent_;
    bool has_zx_art_ = false;
    bool has_gb_art_ = false;
};

}  // namespace pulo::assets::tiled
