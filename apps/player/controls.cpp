#include "player/controls.hpp"

#include <algorithm>
#include <utility>

namespace pulo::player {
namespace {

template <class From, class To>
struct Binding {
    From from;
    To to;
};

template <class From, class To, std::size_t count>
std::optional<To> bound(const Binding<From, To> (&bindings)[count], From from) {
    const auto found = std::find_if(bindings, bindings + count, [&](const auto& one) { return one.from == from; });
    return found == bindings + count ? std::nullopt : std::optional(found->to);
}

// Games' keys go by their place on the keyboard, so that W A S D make a cross on every layout.
constexpr Binding<SDL_Scancode, Keys> keys_of_all_games[] = {
    {SDL_SCANCODE_LEFT, key::left},
    {SDL_SCANCODE_RIGHT, key::right},
    {SDL_SCANCODE_UP, key::up},
    {SDL_SCANCODE_DOWN, key::down},
};
constexpr Binding<SDL_Scancode, Keys> keys_of_pulo_games[] = {
    {SDL_SCANCODE_A, key::left},       {SDL_SCANCODE_D, key::right},        {SDL_SCANCODE_W, key::up},
    {SDL_SCANCODE_S, key::down},       {SDL_SCANCODE_SPACE, key::jump},     {SDL_SCANCODE_Z, key::jump},
    {SDL_SCANCODE_X, key::action},     {SDL_SCANCODE_LSHIFT, key::action},  {SDL_SCANCODE_RSHIFT, key::action},
    {SDL_SCANCODE_RETURN, key::start}, {SDL_SCANCODE_KP_ENTER, key::start},
};
constexpr Binding<SDL_Scancode, char> spectrum_keys[] = {
    {SDL_SCANCODE_SPACE, ' '},  {SDL_SCANCODE_RETURN, '\r'}, {SDL_SCANCODE_KP_ENTER, '\r'},
    {SDL_SCANCODE_LSHIFT, '^'}, {SDL_SCANCODE_RSHIFT, '$'},  {SDL_SCANCODE_0, '0'},
};
constexpr Binding<SDL_GameControllerButton, Keys> gamepad_buttons[] = {
    {SDL_CONTROLLER_BUTTON_DPAD_LEFT, key::left}, {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, key::right},
    {SDL_CONTROLLER_BUTTON_DPAD_UP, key::up},     {SDL_CONTROLLER_BUTTON_DPAD_DOWN, key::down},
    {SDL_CONTROLLER_BUTTON_A, key::jump},         {SDL_CONTROLLER_BUTTON_B, key::action},
    {SDL_CONTROLLER_BUTTON_X, key::action},       {SDL_CONTROLLER_BUTTON_START, key::start},
    {SDL_CONTROLLER_BUTTON_Y, key::one},
};
constexpr Binding<SDL_Keycode, Action> action_keys[] = {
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

constexpr int stick_threshold = SDL_JOYSTICK_AXIS_MAX * 2 / 5;

std::optional<char> spectrum_key_of(const SDL_Keysym& key) {
    if (key.sym >= SDLK_a && key.sym <= SDLK_z) return static_cast<char>('A' + key.sym - SDLK_a);
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9) {
        return static_cast<char>('1' + key.scancode - SDL_SCANCODE_1);
    }
    return bound(spectrum_keys, key.scancode);
}

Keys stick_keys(SDL_GameController* gamepad, SDL_GameControllerAxis axis, Keys below, Keys above) {
    const int lean = SDL_GameControllerGetAxis(gamepad, axis);
    if (lean < -stick_threshold) return below;
    return lean > stick_threshold ? above : 0;
}

}  // namespace

std::optional<Action> Controls::handle(const SDL_Event& event) {
    switch (event.type) {
        case SDL_QUIT: return Action::quit;
        case SDL_KEYDOWN: return press(event.key);
        case SDL_KEYUP:
            std::erase_if(held_, [&](const SDL_Keysym& key) { return key.scancode == event.key.keysym.scancode; });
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
        case SDL_CONTROLLERBUTTONDOWN: {
            const auto button = static_cast<SDL_GameControllerButton>(event.cbutton.button);
            if (button == SDL_CONTROLLER_BUTTON_BACK) return Action::pause;
            tapped_.keys |= bound(gamepad_buttons, button).value_or(0);
            break;
        }
        default: break;
    }
    return std::nullopt;
}

std::optional<Action> Controls::press(const SDL_KeyboardEvent& event) {
    const SDL_Keysym& key = event.keysym;
    std::optional<Action> action = bound(action_keys, key.sym);
    if (key.sym == SDLK_p && !classic_) action = Action::pause;
    if ((key.mod & KMOD_ALT) != 0) action = key.sym == SDLK_RETURN ? std::optional(Action::full_screen) : std::nullopt;
    if (event.repeat != 0) return action == Action::step_back || action == Action::step_forward ? action : std::nullopt;
    if (!action) {
        held_.push_back(key);
        add_key(key, tapped_);
    }
    return action;
}

void Controls::add_key(const SDL_Keysym& key, Input& input) const {
    input.keys |= bound(keys_of_all_games, key.scancode).value_or(0);
    if (!classic_) {
        input.keys |= bound(keys_of_pulo_games, key.scancode).value_or(0);
    } else if (const std::optional<char> typed = spectrum_key_of(key)) {
        if (input.typed.find(*typed) == std::string::npos) input.typed += *typed;
    }
}

Keys Controls::gamepad_keys() const {
    Keys keys = 0;
    for (const Gamepad& gamepad : gamepads_) {
        for (const auto& [button, bit] : gamepad_buttons) {
            if (SDL_GameControllerGetButton(gamepad.get(), button) != 0) keys |= bit;
        }
        keys |= stick_keys(gamepad.get(), SDL_CONTROLLER_AXIS_LEFTX, key::left, key::right);
        keys |= stick_keys(gamepad.get(), SDL_CONTROLLER_AXIS_LEFTY, key::up, key::down);
    }
    return keys;
}

Input Controls::take_input() {
    Input input = std::exchange(tapped_, {});
    for (const SDL_Keysym& key : held_) add_key(key, input);
    input.keys |= gamepad_keys();
    return input;
}

bool Controls::is_rewinding() const {
    return std::any_of(held_.begin(), held_.end(), [](const SDL_Keysym& key) { return key.sym == SDLK_BACKSPACE; }) ||
           std::any_of(gamepads_.begin(), gamepads_.end(), [](const Gamepad& gamepad) {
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
