// From an MPAGD game to a Pulo project.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/files.hpp"

namespace pulo::agd {

inline constexpr std::string_view main_file = "game.pulo";

/// MPAGD's build switches, which its files do not record. Each becomes a setting of the same name.
struct Switches {
    bool adventure = false;        ///< blocks that PUTBLOCK changes stay changed
    bool atom_directions = false;  ///< directions are numbered right, left, down, up
};

struct Project {
    MemoryFiles files;          ///< `main_file`, the files that it uses, and the pictures
    std::vector<Span> origins;  ///< of `main_file`'s lines, in the MPAGD game's own files
};

/// Whether the path names an `.agd` or an `.apj`.
bool is_mpagd_game(const std::string& path);

/// Reads the game and writes its project. Gives nothing if there were errors.
std::optional<Project> import_game(const std::string& path, Switches switches, Files& files, Sources& sources,
                                   Diagnostics& diagnostics);

}  // namespace pulo::agd
