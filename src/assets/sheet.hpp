#pragma once

#include <string>
#include <vector>

#include "assets/scene_art.hpp"

namespace pulo::assets {

/// A named animation.
struct Tag {
    std::string name;
    std::vector<int> frames;  ///< in the order in which they play
    bool once = false;
};

/// What a picture file holds. The frames of an Aseprite file lie in one row; a PNG has only its pixels.
struct Sheet {
    Art art;
    std::vector<int> milliseconds;  ///< by frame
    std::vector<Tag> tags;

    bool is_opaque = false;  ///< once any key colour is gone
    bool has_key = false;    ///< it was read with a key colour, and had pixels of it

    bool has_frames() const { return !milliseconds.empty(); }
    int frame_width() const { return art.width() / static_cast<int>(milliseconds.size()); }
};

}  // namespace pulo::assets
