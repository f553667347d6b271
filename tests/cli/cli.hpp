// A folder with a few games in it, in which to run the `pulo` program.
#pragma once

#include <gmock/gmock.h>

#include "support/little_games.hpp"
#include "support/process.hpp"

namespace pulo::support {

class Cli : public testing::Test {
protected:
    Cli() {
        here_.write("meadow/game.pulo", meadow);
        here_.write("counter.pulo", counter);
        here_.write("room.agd", waiting_room);
        here_.write("right.keys", "20 R\n");
    }

    /// The line is split at its spaces, and a `~` stands for a space.
    Finished pulo(const std::string& line, std::optional<rlim_t> largest_file = {}) const {
        std::vector<std::string> words{PULO_PROGRAM};
        std::istringstream stream(line);
        for (std::string word; stream >> word; words.push_back(word)) std::replace(word.begin(), word.end(), '~', ' ');
        return run_to_end({words,
                           here_.folder(),
                           {{"DISPLAY", ""},
                            {"WAYLAND_DISPLAY", ""},
                            {"SDL_VIDEODRIVER", ""},
                            {"XDG_RUNTIME_DIR", ""},
                            {"XDG_DATA_HOME", here_.path("data")}},
                           largest_file});
    }

    std::string succeeds(const std::string& line) const {
        const Finished finished = pulo(line);
        EXPECT_EQ(finished.status, 0) << line << "\n" << finished.errors;
        return finished.output;
    }

    std::string fails(const std::string& line, int status = 1) const {
        const Finished finished = pulo(line);
        EXPECT_EQ(finished.status, status) << line << "\n" << finished.errors;
        return finished.errors;
    }

    Scratch here_;
};

}  // namespace pulo::support
