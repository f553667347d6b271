// The keyboard and gamepads: what the game gets, and what is meant for the player itself.
#pragma once

#include <SDL.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/input.hpp"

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
    void set_classic(bool classic);

    std::optional<Action> handle(const SDL_Event& event);

    /// What is held, and whatever was tapped since the last call, however briefly.
    input::Input take_input();
    bool is_rewinding() const;

    /// Two columns, for the help.
    std::vector<std::pair<std::string, std::string>> describe() const;

private:
    std::optional<Action> press(const SDL_KeyboardEvent& event);
    Keys gamepad_keys() const;

    using Gamepad = std::unique_ptr<SDL_GameController, decltype(&SDL_GameControllerClose)>;

    bool classic_ = false;
    bool holds_rewind_key_ = false;
    input::Keyboard keyboard_;
    std::vector<Gamepad> gamepads_;
};

}  // namespace pulo::player
