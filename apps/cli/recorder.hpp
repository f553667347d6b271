// What `pulo run` keeps of a play: its last picture, all its pictures, and its sound.
#pragma once

#include <cstdint>
#include <vector>

#include "arguments.hpp"
#include "pulo/play.hpp"
#include "pulo/project.hpp"

namespace pulo::cli {

class Recorder {
public:
    /// `steps` is how many are expected.
    Recorder(const Arguments& arguments, Play& play, std::uint64_t steps);

    /// Takes in the step that was just played. If the recording would pass a limit, it says so and gives false.
    bool record();

    /// None once a limit is passed.
    std::vector<OutputFile> finish();

private:
    bool will_be_too_long() const;

    const Arguments& arguments_;
    Play& play_;
    int scale_;
    GifEncoder gif_;
    std::vector<std::int16_t> sound_;
    std::uint64_t steps_;
    std::uint64_t steps_recorded_ = 0;
    std::uint64_t first_frame_;
    std::uint64_t frames_played_ = 0;
    std::uint64_t briefest_step_ = 2;  ///< in frames; no game's ordinary tick is longer
    bool is_spoilt_ = false;
};

}  // namespace pulo::cli
