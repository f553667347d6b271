// What a keyboard and a gamepad mean to a game. The window and the web page both go by this.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "pulo/keys.hpp"

namespace pulo::input {

/// What a game gets for one step.
struct Input {
    Keys keys = 0;
    std::string typed;  ///< see `Play::type`
};

/// A key's place on the keyboard, as USB numbers it. SDL's scancodes are these numbers.
enum class Place : int { unknown = 0 };

/// From a browser's `KeyboardEvent.code`.
Place place_named(std::string_view code);

class Keyboard {
public:
    /// An MPAGD game gets every letter and digit, as on a Spectrum.
    void set_classic(bool classic) { classic_ = classic; }

    /// `label` is the character on the key, or 0. Gives whether the game has a use for the key.
    bool press(Place place, char32_t label);
    void release(Place place) { held_.erase(place); }
    void release_all() { held_.clear(); }
    /// For a button that has just gone down.
    void tap(Keys keys) { tapped_.keys |= keys; }

    /// What is held, and whatever was tapped since the last call, however briefly.
    Input take();

private:
    Input meaning_of(Place place, char32_t label) const;

    bool classic_ = false;
    std::map<Place, Input> held_;
    Input tapped_;
};

struct Button {
    int number;        ///< on a browser's standard gamepad
    const char* name;  ///< in SDL's gamepad mappings
    Keys keys;
};
inline constexpr Button gamepad_buttons[] = {
    {0, "a", key::jump},       {1, "b", key::action},     {2, "x", key::action},
    {3, "y", key::one},        {9, "start", key::start},  {12, "dpup", key::up},
    {13, "dpdown", key::down}, {14, "dpleft", key::left}, {15, "dpright", key::right},
};

/// Each way, the stick leans from -1 to 1.
Keys keys_of_stick(double across, double down);

}  // namespace pulo::input
