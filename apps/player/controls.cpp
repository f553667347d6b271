#include "player/controls.hpp"

#include <algorithm>
#include <utility>

namespace pulo::player {
namespace {

constexpr SDL_Keycode rewind_key = SDLK_BACKSPACE;

constexpr std::pair<SDL_Keycode, Action> action_keys[] = {
    {SDLK_F1, Action::help},
    {SDLK_F2, Action::pause},
    {SDLK_PAUSE, Action::pause},
    {SDLK_COMMA, Action::step_back},
    {SDLK_PERIOD, Action::step_forward},
    {SDLK_TAB, Action::inspect},
    {SDLK_F4, Action::mute},
    {SDLK_F5, Action::restart},
    {SDLK_F6, Action::save_replay},
    {SDLK_F7, Action::save_gif},
    {SDLK_F8, Action::save_screenshot},
    {SDLK_F11, Action::full_screen},
    {SDLK_ESCAPE, Action::escape},
};

std::optional<Action> action_of(const SDL_Keysym& key, bool classic) {
    if ((key.mod & KMOD_ALT) != 0) return key.sym == SDLK_RETURN ? std::optional(Action::full_screen) : std::nullopt;
    if (key.sym == SDLK_p && !classic) return Action::pause;
    for (const auto& [code, action] : action_keys) {
        if (code == key.sym) return action;
    }
    return std::nullopt;
}

SDL_GameControllerButton button_of(const input::Button& button) {
    return SDL_GameControllerGetButtonFromString(button.name);
}

double lean_of(SDL_GameController* gamepad, SDL_GameControllerAxis axis) {
    return SDL_GameControllerGetAxis(gamepad, axis) / double{SDL_JOYSTICK_AXIS_MAX};
}

}  // namespace

void Controls::set_classic(bool classic) {
    classic_ = classic;
    keyboard_.set_classic(classic);
}

std::optional<Action> Controls::handle(const SDL_Event& event) {
    switch (event.type) {
        case SDL_QUIT: return Action::quit;
        case SDL_KEYDOWN: return press(event.key);
        case SDL_KEYUP:
            keyboard_.release(static_cast<input::Place>(event.key.keysym.scancode));
            if (event.key.keysym.sym == rewind_key) holds_rewind_key_ = false;
            break;
        case SDL_CONTROLLERDEVICEADDED:
            if (SDL_GameController* gamepad = SDL_GameControllerOpen(event.cdevice.which)) {
                gamepads_.emplace_back(gamepad, SDL_GameControllerClose);
            }
            break;
        case SDL_CONTROLLERDEVICEREMOVED:
            std::erase_if(gamepads_,
                          [](const Gamepad& one) { return SDL_GameControllerGetAttached(one.get()) == SDL_FALSE; });
            break;
        case SDL_CONTROLLERBUTTONDOWN:
            if (event.cbutton.button == SDL_CONTROLLER_BUTTON_BACK) return Action::pause;
            for (const input::Button& button : input::gamepad_buttons) {
                if (button_of(button) == event.cbutton.button) keyboard_.tap(button.keys);
            }
            break;
        default: break;
    }
    return std::nullopt;
}

std::optional<Action> Controls::press(const SDL_KeyboardEvent& event) {
    const SDL_Keysym& key = event.keysym;
    const std::optional<Action> action = action_of(key, classic_);
    if (event.repeat != 0) return action == Action::step_back || action == Action::step_forward ? action : std::nullopt;
    if (key.sym == rewind_key) holds_rewind_key_ = true;
    if (!action) keyboard_.press(static_cast<input::Place>(key.scancode), static_cast<char32_t>(key.sym));
    return action;
}

Keys Controls::gamepad_keys() const {
    Keys keys = 0;
    for (const Gamepad& gamepad : gamepads_) {
        for (const input::Button& button : input::gamepad_buttons) {
            if (SDL_GameControllerGetButton(gamepad.get(), button_of(button)) != 0) keys |= button.keys;
        }
        keys |= input::keys_of_stick(lean_of(gamepad.get(), SDL_CONTROLLER_AXIS_LEFTX),
                                     lean_of(gamepad.get(), SDL_CONTROLLER_AXIS_LEFTY));
    }
    return keys;
}

input::Input Controls::take_input() {
    keyboard_.tap(gamepad_keys());
    return keyboard_.take();
}

bool Controls::is_rewinding() const {
    return holds_rewind_key_ || std::any_of(gamepads_.begin(), gamepads_.end(), [](const Gamepad& gamepad) {
               return SDL_GameControllerGetButton(gamepad.get(), SDL_CONTROLLER_BUTTON_LEFTSHOULDER) != 0;
           });
}

std::vector<std::pair<std::string, std::string>> Controls::describe() const {
    using Rows = std::vector<std::pair<std::string, std::string>>;
    Rows rows = classic_
                    ? Rows{{"Arrows", "move"}, {"Space", "fire or jump"}, {"A-Z, 0-9", "the game's own keys"}}
                    : Rows{{"Arrows, WASD", "move"}, {"Space, Z", "jump"}, {"X, Shift", "action"}, {"Enter", "start"}};
    rows.insert(rows.end(), {{"", ""},
                             {"Backspace", "hold to rewind"},
                             {classic_ ? "F2" : "F2, P", "pause"},
                             {", and .", "step back and on"},
                             {"Tab", "inspector"},
                             {"F4", "sound off and on"},
                             {"F5", "start again"},
                             {"F6", "save a replay"},
                             {"F7", "save a GIF of 10 s"},
                             {"F8", "save a screenshot"},
                             {"F11", "full screen"},
                             {"Esc", "quit"}});
    return rows;
}

}  // namespace pulo::player
