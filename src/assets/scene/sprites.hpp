#pragma once

#include <vector>

#include "assets/pulo_text.hpp"
#include "assets/scene/stage.hpp"

namespace pulo::assets {

/// Cuts every `picture` into frames, which it returns, and writes the tables of pictures and steps.
std::vector<Art> pack_sprites(const Stage& stage, PuloText& tables);

}  // namespace pulo::assets
