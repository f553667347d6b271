// How art looks on the original Game Boy, and whether it keeps within the colours that a tile may have.
#pragma once

#include <vector>

#include "assets/scene_art.hpp"
#include "base/diagnostics.hpp"
#include "targets/gb/greys.hpp"

namespace pulo::targets::gb {

/// A sprite has white, black, and one of the two greys between them.
struct SpriteShades {
    Shades shades;  ///< 0, 1 or 2
    bool has_dark_middle = false;
};

/// An 8x16 part of a frame with at most three colours, which is what one of the console's sprites can show.
struct Object {
    int x = 0;
    int y = 0;
    assets::Image image;
};

constexpr int object_height = 16;

struct Frame {
    assets::Image image;
    std::vector<Object> objects;  ///< at least one
    SpriteShades greys;
};

/// A scene's art in the console's colours. Where a tile had too many, that is reported, and the tile is plain.
struct Scene {
    std::vector<assets::Image> cells;
    Shades cell_greys;
    std::vector<Frame> frames;
};

Scene convert_scene(const assets::SceneArt& art, Diagnostics& diagnostics);

/// The same art with each common image in the original's four greys.
assets::SceneArt as_shown(const assets::SceneArt& art, Diagnostics& diagnostics);

/// One picture of any size in those greys. It counts as sprites if it has invisible pixels and few colours, and
/// otherwise as tiles.
assets::Image as_shown(const assets::Art& art, Diagnostics& diagnostics);

}  // namespace pulo::targets::gb
