// A small MPAGD game to which each test adds its own events.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "pulo/build.hpp"
#include "pulo/play.hpp"

namespace pulo::agd::testing {

/// The window is 8 lines by 12 columns, at line 2, column 2: x runs from 16 to 111, and y from 16 to 79.
/// Block n has type n, for n up to 8. Image 0 has two frames and image 1 has three. The world is rooms 0 and 1, side
/// by side. Objects 0 and 1 lie in room 0, at x 80 and 96 and y 56.
struct SmallGame {
    std::string events;
    /// Each digit is a block. Room 1 is always empty but for its floor.
    std::string room =
        "000000000000 000000000000 000000000000 000000000000 "
        "000000000000 000000000000 000000000000 222222222222";
    std::string placings = "SPRITEPOSITION 0 0 56 32";
    std::string definitions;  ///< these come before the blocks
    int sprite_height = 16;

    std::string text() const;
    Source source() const { return {.path = "small.agd", .files = {{"small.agd", text()}}}; }
};

/// A play on the VM that stands at the top of tick 0, unless the game waits for a key first.
class Trial {
public:
    explicit Trial(const Source& source, bool unattended = true);
    explicit Trial(const SmallGame& game, bool unattended = true) : Trial(game.source(), unattended) {}

    Trial& step(int count = 1, Keys keys = 0);
    /// One of the game's variables, such as "a".
    int operator[](std::string_view name) const { return play.read(name).value().number; }
    /// A field of the trace, such as "sprites".
    std::string field(const std::string& name) const;
    /// Whether this pixel of the Spectrum's screen is in its cell's ink, given that paper is black.
    bool is_lit(int x, int y) const;
    /// Its colour, as 0xRRGGBB.
    unsigned colour_at(int x, int y) const;

    Play play;
};

/// What compiling says.
std::string messages_of(const Source& source);

}  // namespace pulo::agd::testing
