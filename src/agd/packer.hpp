// Packs the art, rooms and text of a game that uses `lib/classic`.
#pragma once

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "base/target.hpp"
#include "front/catalogue.hpp"

namespace pulo::agd {

/// Whether the game uses `lib/classic`.
bool is_classic(const front::Catalogue& catalogue);

/// It packs harder for a machine than for the host. After an error the result is still well formed, so that compiling
/// can go on. A project that `is_fresh` from the importer has had its warnings, at the lines of its `.agd`.
front::Packed pack_classic(const front::Catalogue& catalogue, Target target, bool is_fresh, Files& files,
                           Sources& sources, Diagnostics& diagnostics);

}  // namespace pulo::agd
