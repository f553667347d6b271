#pragma once

#include "assets/scene/plan.hpp"
#include "assets/tiled/map.hpp"

namespace pulo::assets {

/// Gives a placed actor the statements by which a Tiled object's properties set its variables.
void set_fields(const Stage& stage, const tiled::Properties& properties, Placement& placement);

}  // namespace pulo::assets
