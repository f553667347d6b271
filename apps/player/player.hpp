// `pulo play`: a game in a window, with live reload, rewind and an inspector.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "pulo/game.hpp"
#include "pulo/keys.hpp"

namespace pulo::player {

struct Options {
    Source source;
    GameOptions game;
    std::optional<Replay> replay;  ///< shown first; such a play neither loads nor stores a save
    std::string record;            ///< where to write the keys at the end, if anywhere
    bool full_screen = false;
    bool mute = false;
    std::function<void(std::string_view lines)> show_messages;
};

enum class Ending { closed, failed, no_display };

/// Returns when the window is closed. Failures have been shown, except for the want of a display.
Ending play(const Options& options);

}  // namespace pulo::player
