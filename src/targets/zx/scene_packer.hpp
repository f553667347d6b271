#pragma once

#include <string>

#include "assets/scene_art.hpp"
#include "base/diagnostics.hpp"

namespace pulo::targets::zx {

/// The tables of `lib/drivers/zx/scene.pulo`, and the loading screen, as Pulo text.
std::string pack_scene(const assets::SceneArt& art, Diagnostics& diagnostics);

}  // namespace pulo::targets::zx
