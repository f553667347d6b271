// Live reload: notices that a game's files have changed, and moves the play into the new version.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "player/timeline.hpp"
#include "pulo/game.hpp"

namespace pulo::player {

class Reloader {
public:
    Reloader(Source source, GameOptions options);

    /// Compiles the game as it is now, and watches every file that this reads or fails to.
    Outcome<Game> compile();
    bool has_changed() const;
    /// Compiles it again if it has changed. Gives nothing if not, or if it has errors but is still being written.
    std::optional<Outcome<Game>> take_edit();

    /// Gives the timeline a version that `compile` has made.
    ///
    /// A half-written file may well compile, and lack the hero. So when an edit loses any of the play's state and
    /// another follows at once, the play goes on from before the loss.
    void apply(Game game, Timeline& timeline);

private:
    /// Saving by renaming, and two saves within one tick of the disk's clock, both change some of these.
    using Stamp = std::array<std::int64_t, 3>;
    static Stamp stamp_of(const std::string& path);

    struct Loss {
        std::uint64_t step;
        std::chrono::steady_clock::time_point time;
    };

    Source source_;
    GameOptions options_;
    std::map<std::string, Stamp> stamps_;
    std::optional<Loss> loss_;
};

}  // namespace pulo::player
