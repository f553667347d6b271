// Keeping a game's `saved` variables between plays.
#pragma once

#include <string>

#include "pulo/outcome.hpp"

namespace pulo {

/// The one file in which a game's saved values live. Its name comes from where the game is, not from anything that
/// the game says, so no game can reach another's.
class SaveFile {
public:
    SaveFile(const std::string& saves_folder, const std::string& game_path);

    const std::string& path() const { return path_; }

    /// What to give to a new `Play`: empty if there is no save. A damaged one is renamed, with a warning, and counts
    /// as none.
    Outcome<std::string> load() const;

    /// Takes `Play::saved()`, and replaces the file in one move. Variables that the game no longer has stay in it.
    Outcome<Done> store(const std::string& saved) const;

private:
    std::string path_;
};

}  // namespace pulo
