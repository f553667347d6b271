// Building a game for a ZX Spectrum, a Game Boy or a browser.
#pragma once

#include <string>

#include "pulo/game.hpp"
#include "pulo/outcome.hpp"

namespace pulo {

enum class Platform { zx, gb, web };

struct BuildOptions {
    Platform platform = Platform::zx;
    bool unattended = false;  ///< as in `GameOptions`
    bool listing = false;     ///< whether to write `Build::listing`
};

struct Build {
    std::string file;     ///< the bytes of the `.tap`, `.gb` or `.html`
    std::string symbols;  ///< the `.sym` file of a tape or cartridge
    std::string listing;  ///< its assembly, beside the source lines
    std::string report;   ///< what it costs, in plain words
};

/// Writes nothing to disk: see `write_files`.
Outcome<Build> build(const Source& source, const BuildOptions& options);

}  // namespace pulo
