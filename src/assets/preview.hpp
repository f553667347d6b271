// The drawing behind `pulo preview`: a PNG, every frame of an Aseprite file in a row, or the layers of tiles and
// pictures of a Tiled map as Tiled draws them.
#pragma once

#include <optional>
#include <string>

#include "assets/scene_art.hpp"
#include "base/diagnostics.hpp"
#include "base/files.hpp"

namespace pulo::assets {

/// With what was drawn for single machines, so that their looks can be made from it.
std::optional<Art> draw_preview(const std::string& path, Files& files, Sources& sources, Diagnostics& diagnostics);

struct PreviewFile {
    int width = 0;
    int height = 0;
    std::string png;
};

/// In full colour. A map is drawn a band at a time, so it may be far larger than a picture.
std::optional<PreviewFile> write_preview(const std::string& path, Files& files, Sources& sources,
                                         Diagnostics& diagnostics);

}  // namespace pulo::assets
