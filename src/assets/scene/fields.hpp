#pragma once

#include <string>
#include <vector>

#include "assets/scene/stage.hpp"
#include "assets/tiled/map.hpp"

namespace pulo::assets {

/// The Pulo statements by which a Tiled object's properties set the variables of `placed`, which is of this kind.
std::vector<std::string> assignments_for(const Stage& stage, const front::Member& kind,
                                         const tiled::Properties& properties);

}  // namespace pulo::assets
