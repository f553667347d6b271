#pragma once

#include <vector>

#include "assets/pulo_text.hpp"
#include "assets/scene/stage.hpp"

namespace pulo::assets {

struct Sprites {
    std::vector<Art> frames;
    std::vector<Size> picture_sizes;  ///< by a picture's id, after one for `none`
};

/// Cuts every `picture` into frames, and writes the tables of pictures and steps.
Sprites pack_sprites(const Stage& stage, PuloText& tables);

}  // namespace pulo::assets
