// Games for the tests of libpulo, the command line and the player. None needs a file beside it.
#pragma once

#include <stdexcept>
#include <string>

#include "pulo/game.hpp"

namespace pulo::support {

/// A hero, a gem to its right, and a wall beyond that. The action button spawns a bug; up and action make a fault.
inline const std::string meadow = R"(use platformer
title "Meadow"

var score = 0
var speed = 1.5
var counts: u8[3]
saved var best = 0

actor Hero is Jumper {
    hitbox 10, 16
    on touch_tile gem {
        score += 10
        best += 1
    }
    on tick {
        if pressed(action) { spawn(Bug, 16, 16) }
        if pressed(action) and held(up) { counts[score + 3] = 1 }
    }
}

actor Bug { hitbox 8, 8 }

level Field {
    legend { "H" Hero  "o" gem  "#" wall }
    map """
        ..........
        ..........
        .H.o....#.
        ##########
        """
}
)";

/// No engine: `total` counts the ticks in which right is held.
inline const std::string counter = R"(var total = 0
function main() {
    loop {
        begin_tick()
        if read_keys() & 2 != 0 { total += 1 }
        wait_frame()
    }
}
)";

/// An MPAGD game that waits for a key before it starts. Fire makes it wait for 20 frames, and then add one to A.
inline const std::string waiting_room = [] {
    const auto times = [](int count, const std::string& word) {
        std::string words;
        while (count-- > 0) words += word;
        return words + "\n";
    };
    return "DEFINEWINDOW 2 2 8 12\nDEFINEBLOCK 0 0 0 0 0 0 0 0 0 71\nDEFINEBLOCK 2 255 129 129 129 129 129 129 255 2\n"
           "DEFINESPRITE 1" +
           times(32, " 189") + "DEFINESCREEN" + times(84, " 0") + times(12, " 1") + R"(SPRITEPOSITION 0 0 56 32
MAP WIDTH 3 STARTSCREEN 0 255 0 255 ENDMAP
EVENT INTROMENU
WAITKEY
EVENT PLAYER
IF KEY RIGHT
    SPRITERIGHT
ENDIF
IF KEY FIRE
    DELAY 20
    ADD 1 TO A
ENDIF
)";
}();

inline Source source_of(const std::string& text, const std::string& name = "game.pulo") {
    return {.path = name, .files = {{name, text}}};
}

inline Game game_of(const Source& source, const GameOptions& options = {}) {
    const Outcome<Game> game = Game::compile(source, options);
    if (!game) throw std::runtime_error(game.messages);
    return *game;
}

inline Game game_of(const std::string& text, const GameOptions& options = {}) {
    return game_of(source_of(text), options);
}

}  // namespace pulo::support
