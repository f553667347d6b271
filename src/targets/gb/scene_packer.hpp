#pragma once

#include <string>

#include "assets/scene_art.hpp"
#include "base/diagnostics.hpp"
#include "targets/gb/look.hpp"

namespace pulo::targets::gb {

/// The tables that lib/drivers/gb/scene.pulo reads. After an error they are still well formed.
std::string pack_scene(const assets::SceneArt& art, Diagnostics& diagnostics);

}  // namespace pulo::targets::gb
