#pragma once

#include "assets/tiled/stamps.hpp"

namespace pulo::assets::tiled {

/// Draws a map's visible layers of tiles and pictures, pixel for pixel as Tiled exports them.
class Painter {
public:
    Painter(const Map& map, Gallery& gallery);

    /// Whether something could not be drawn, which has then been reported.
    bool failed() const { return stamper_.failed() || is_overworked_; }
    int width() const { return extent_.width; }
    int height() const { return extent_.height; }

    Image draw(int top, int rows, Target target);
    /// Whether anything drawn so far has a picture for this machine alone.
    bool has_own_art(Target target) const { return target == Target::zx ? has_zx_art_ : has_gb_art_; }

private:
    bool afford(Rectangle drawn, const Layer& layer);

    const Map& map_;
    Diagnostics& diagnostics_;
    Stamper stamper_;
    Rectangle extent_;
    std::int64_t work_ = 0;
    bool is_overworked_ = false;
    bool has_zx_art_ = false;
    bool has_gb_art_ = false;
};

}  // namespace pulo::assets::tiled
