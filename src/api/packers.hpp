// Which packers a game's assets go through.
#pragma once

#include "api/workspace.hpp"
#include "assets/scene_art.hpp"
#include "base/target.hpp"
#include "front/catalogue.hpp"
#include "pulo/game.hpp"

namespace pulo::api {

/// The look matters only on the host.
front::Packed pack_assets(const front::Catalogue& catalogue, Target target, Look look, Workspace& workspace);

assets::Image image_in_look(const assets::Art& art, Look look, Diagnostics& diagnostics);

}  // namespace pulo::api
