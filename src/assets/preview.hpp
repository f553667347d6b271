#pragma once

#include <optional>
#include <string>

#include "assets/scene_art.hpp"
#include "base/diagnostics.hpp"
#include "base/files.hpp"

namespace pulo::assets {

/// A PNG, every frame of an Aseprite file in a row, or the layers of a Tiled map as Tiled draws them.
std::optional<Art> draw_preview(const std::string& path, Files& files, Sources& sources, Diagnostics& diagnostics);

}  // namespace pulo::assets
