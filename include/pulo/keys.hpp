// A game's input, and the `.keys` files that record it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "pulo/outcome.hpp"

namespace pulo {

/// The keys that are held: any of the bits in `key`.
using Keys = std::uint16_t;

namespace key {
inline constexpr Keys left = 1 << 0, right = 1 << 1, up = 1 << 2, down = 1 << 3;
inline constexpr Keys jump = 1 << 4, action = 1 << 5, start = 1 << 6;
/// The option keys, which only MPAGD games read.
inline constexpr Keys one = 1 << 7, two = 1 << 8, three = 1 << 9, four = 1 << 10;
}  // namespace key

/// The keys held at each step of a play. See `Play::step`.
class Replay {
public:
    /// Reads lines of `COUNT KEYS`, such as `20 RA`. Messages call the text `name`.
    static Outcome<Replay> parse(std::string_view text, const std::string& name = "keys");
    static Outcome<Replay> load(const std::string& path);

    /// As a `.keys` file holds it.
    std::string text() const;

    /// Nothing is held after the end.
    Keys at(std::uint64_t step) const;
    std::uint64_t length() const;

    void add(Keys keys, std::uint64_t count = 1);
    /// Cuts it short, or lengthens it with steps in which nothing is held.
    void resize(std::uint64_t steps);

    bool operator==(const Replay&) const = default;

private:
    struct Run {
        std::uint64_t end;
        Keys keys;
        bool operator==(const Run&) const = default;
    };
    std::vector<Run> runs_;
};

}  // namespace pulo
