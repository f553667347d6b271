#include "input/input.hpp"

#include <utility>

namespace pulo::input {
namespace {

constexpr Place usb(int number) { return static_cast<Place>(number); }

/// These have the USB numbers from 4 on.
constexpr std::string_view letters_and_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890";
constexpr std::size_t first_letter = 4;

constexpr Place place_of(char character) {
    return usb(static_cast<int>(first_letter + letters_and_digits.find(character)));
}

struct Binding {
    std::string_view code;  ///< in a browser
    Place place;
    Keys keys;
    char spectrum_key = 0;  ///< what an MPAGD game gets instead, if anything
};

// By their place, so that W A S D make a cross on every layout.
constexpr Binding bindings[] = {
    {"ArrowRight", usb(79), key::right},        {"ArrowLeft", usb(80), key::left},
    {"ArrowDown", usb(81), key::down},          {"ArrowUp", usb(82), key::up},
    {"KeyD", place_of('D'), key::right},        {"KeyA", place_of('A'), key::left},
    {"KeyS", place_of('S'), key::down},         {"KeyW", place_of('W'), key::up},
    {"Space", usb(44), key::jump, ' '},         {"KeyZ", place_of('Z'), key::jump},
    {"KeyX", place_of('X'), key::action},       {"ShiftLeft", usb(225), key::action, '^'},
    {"ShiftRight", usb(229), key::action, '$'}, {"Enter", usb(40), key::start, '\r'},
    {"NumpadEnter", usb(88), key::start, '\r'},
};

/// The key's letter or digit, or 0. A game's screen asks for letters by name, so a Latin label overrules the place.
char character_of(Place place, char32_t label) {
    if (label >= 'a' && label <= 'z') return static_cast<char>(label - 'a' + 'A');
    const std::size_t at = static_cast<std::size_t>(place) - first_letter;
    return at < letters_and_digits.size() ? letters_and_digits[at] : '\0';
}

void add(Input& input, const Input& more) {
    input.keys |= more.keys;
    for (const char key : more.typed) {
        if (input.typed.find(key) == std::string::npos) input.typed += key;
    }
}

}  // namespace

Place place_named(std::string_view code) {
    for (const Binding& binding : bindings) {
        if (binding.code == code) return binding.place;
    }
    const std::string_view kind = code.substr(0, code.size() - 1);
    return kind == "Key" || kind == "Digit" ? place_of(code.back()) : Place::unknown;
}

Input Keyboard::meaning_of(Place place, char32_t label) const {
    if (const char character = character_of(place, label); classic_ && character != 0) return {0, {character}};
    for (const Binding& binding : bindings) {
        if (binding.place != place) continue;
        return classic_ && binding.spectrum_key != 0 ? Input{0, {binding.spectrum_key}} : Input{binding.keys};
    }
    return {};
}

bool Keyboard::press(Place place, char32_t label) {
    const Input meaning = meaning_of(place, label);
    if (held_.try_emplace(place, meaning).second) add(tapped_, meaning);
    return meaning.keys != 0 || !meaning.typed.empty();
}

Input Keyboard::take() {
    Input input = std::exchange(tapped_, {});
    for (const auto& [place, meaning] : held_) add(input, meaning);
    return input;
}

Keys keys_of_stick(double across, double down) {
    constexpr double least_lean = 0.4;
    const auto keys = [](double lean, Keys below, Keys above) {
        return lean < -least_lean ? below : lean > least_lean ? above : Keys{0};
    };
    return keys(across, key::left, key::right) | keys(down, key::up, key::down);
}

}  // namespace pulo::input
