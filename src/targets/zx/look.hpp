// Art as a Spectrum shows it.
#pragma once

#include <vector>

#include "assets/scene_art.hpp"
#include "base/diagnostics.hpp"
#include "targets/zx/conversion.hpp"

namespace pulo::targets::zx {

struct InkedSprite {
    Sprite sprite;
    Hue ink = Hue::white;
};

/// A scene's cells and frames, by their ids.
struct Look {
    Shade background;
    std::vector<Cell> cells;
    std::vector<InkedSprite> frames;
};

/// Refuses a picture that was drawn for the Spectrum but that it cannot show.
Look convert_scene(const assets::SceneArt& art, Diagnostics& diagnostics);

/// The 6,912 bytes of a screen with the picture in its middle.
Bytes convert_screen(const assets::Art& art, Diagnostics& diagnostics);

/// The same art with each `common.image` as the machine shows it, apart from the clash of colours.
assets::SceneArt as_shown(const assets::SceneArt& art, Diagnostics& diagnostics);

/// One picture of any size: as sprites if it is a strip with transparent pixels, and otherwise as scenery.
assets::Image as_shown(const assets::Art& art, Diagnostics& diagnostics);

}  // namespace pulo::targets::zx
