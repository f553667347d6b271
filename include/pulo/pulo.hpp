// libpulo: compiles Pulo and MPAGD games, plays them, and builds their tapes and cartridges.
//
// Nothing here throws. Paths and texts are UTF-8. Messages are safe to print on a terminal.
#pragma once

#include <string_view>

#include "pulo/build.hpp"
#include "pulo/game.hpp"
#include "pulo/keys.hpp"
#include "pulo/media.hpp"
#include "pulo/outcome.hpp"
#include "pulo/play.hpp"
#include "pulo/project.hpp"
#include "pulo/saves.hpp"
#include "pulo/solve.hpp"
#include "pulo/words.hpp"

namespace pulo {

/// Such as "1.2.3".
std::string_view version();

}  // namespace pulo
