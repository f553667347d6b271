#pragma once

#include "assets/tiled/atlas.hpp"

namespace pulo::assets::tiled {

/// Gives nothing if the map or a file that it names is wrong, and says why. The atlas must outlast the map.
std::optional<Map> read_map(Atlas& atlas, const std::string& path, Span wanted_at);

}  // namespace pulo::assets::tiled
