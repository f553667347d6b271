#pragma once

#include <string>

#include "base/diagnostics.hpp"
#include "front/catalogue.hpp"

namespace pulo::assets {

/// The tables that lib/engine/sound.pulo reads, for a game that has the family `sound`. They suit every target.
std::string pack_sound(const front::Catalogue& catalogue, const Sources& sources, Diagnostics& diagnostics);

}  // namespace pulo::assets
