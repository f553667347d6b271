// Screenshots, GIFs and replays of a play.
#pragma once

#include <string>

#include "player/timeline.hpp"
#include "pulo/outcome.hpp"

namespace pulo::player {

/// "walker-3.png" in the current folder, if 1 and 2 are taken.
std::string unused_name(const std::string& title, const std::string& extension);

// Each gives what to tell the user.
Outcome<std::string> save_screenshot(Timeline& timeline, const std::string& path);
Outcome<std::string> save_last_seconds(const Timeline& timeline, const std::string& path);
/// The replay is tried out, and the user is told if it does not lead to the present moment.
Outcome<std::string> save_replay(const Timeline& timeline, const GameOptions& options, const std::string& path);

}  // namespace pulo::player
