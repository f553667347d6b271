// The keyboard and gamepads: what the game gets, and what is meant for the player itself.
#pragma once

#include <SDL.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player/timeline.hpp"

namespace pulo::player {

enum class Action {
    help,
    pause,
    step_back,
    step_forward,
    inspect,
    restart,
    mute,
    save_replay,
    save_gif,
    save_screenshot,
    full_screen,
    escape,
    quit,
};

class Controls {
public:
    /// An MPAGD game gets every letter and digit, as on a Spectrum.
    void set_classic(bool classic) { classic_ = classic; }

    std::optional<Action> handle(const SDL_Event& event);

    /// What is held, and whatever was tapped since the last call, however briefly.
    Input take_input();
    bool is_rewinding() const;

    /// Two columns, for the help.
    std::vector<std::pair<std::string, std::string>> describe() const;

private:
    std::optional<Action> press(const SDL_KeyboardEvent& event);
    void add_key(const SDL_Keysym& key, Input& input) const;
    Keys gamepad_keys() const;

    using Gamepad = std::unique_ptr<SDL_GameController, decltype(&SDL_GameControllerClose)>;

    bool classic_ = false;
    std::vector<SDL_Keysym> held_;
    Input tapped_;
    std::vector<Gamepad> gamepads_;
};

}  // namespace pulo::player
