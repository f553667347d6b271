#pragma once

#include <string>

#include "assets/scene_art.hpp"
#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "front/catalogue.hpp"

namespace pulo::assets {

struct PackedScene {
    SceneArt art;          ///< for the target's own packer
    front::Packed tables;  ///< the engine's tables, as docs/drivers.md lists them, and the font's characters
};

/// Whether the game declares pictures, tiles and levels, as every game on Pulo's engine does.
bool has_scene(const front::Catalogue& catalogue);

/// Reads every picture and map of a game. After an error the result is still well formed, so that compiling can go on.
PackedScene pack_scene(const front::Catalogue& catalogue, Files& files, Sources& sources, Diagnostics& diagnostics);

}  // namespace pulo::assets
