// Keeps a game's saved values on disk while it plays.
#pragma once

#include <optional>
#include <string>

#include "player/player.hpp"
#include "pulo/play.hpp"
#include "pulo/saves.hpp"

namespace pulo::player {

class Keeper {
public:
    /// Loads the game's save, unless a replay is to be shown. The options must outlive it.
    explicit Keeper(const Options& options);

    /// For a new `Play`.
    const std::string& saved() const { return saved_; }

    /// Takes this play's values to be those on disk, so that only playing changes the save, and editing never does.
    void settle(const Play& play) { settled_ = play.saved(); }
    /// Stores the play's values if they have changed. A failure is reported once, and tried again at each call.
    void keep(const Play& play);

private:
    const Options& options_;
    std::optional<SaveFile> file_;
    std::string saved_;
    std::string settled_;
    bool is_behind_ = false;  ///< the last store failed
};

}  // namespace pulo::player
