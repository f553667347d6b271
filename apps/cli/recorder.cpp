#include "recorder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "console.hpp"

namespace pulo::cli {
namespace {

constexpr std::uint64_t longest_recording_in_minutes = 60;
constexpr std::size_t largest_gif_in_megabytes = 200;

}  // namespace

Recorder::Recorder(const Arguments& arguments, Play& play, std::uint64_t steps)
    : arguments_(arguments),
      play_(play),
      scale_(static_cast<int>(arguments.scale.value_or(1))),
      gif_(scale_),
      steps_(steps),
      first_frame_(play.frames()) {
    play.listen(!arguments.wav.empty());
}

// Counts on the steps to come being as brief as any so far, so that an endless run is refused at its start.
bool Recorder::will_be_too_long() const {
    const std::uint64_t most =
        longest_recording_in_minutes * 60 * static_cast<std::uint64_t>(play_.game().frames_per_second());
    const std::uint64_t steps_left = steps_ - std::min(steps_, steps_recorded_);
    return frames_played_ + steps_left * briefest_step_ > most;
}

bool Recorder::record() {
    if (arguments_.gif.empty() && arguments_.wav.empty()) return true;
    const std::uint64_t frames = play_.frames() - first_frame_ - frames_played_;
    frames_played_ += frames;
    briefest_step_ = std::clamp<std::uint64_t>(frames, 1, briefest_step_);
    ++steps_recorded_;

    if (!arguments_.gif.empty())
        gif_.add(play_.picture(), static_cast<double>(frames) / play_.game().frames_per_second());
    const std::vector<std::int16_t> samples = play_.take_sound();
    sound_.insert(sound_.end(), samples.begin(), samples.end());

    if (will_be_too_long()) {
        complain(
            fmt::format("--gif and --wav record at most {} minutes; run fewer ticks", longest_recording_in_minutes));
    } else if (gif_.size() > largest_gif_in_megabytes << 20) {
        complain(fmt::format("the GIF passes {} MB in tick {}; run fewer ticks, or at a smaller --scale",
                             largest_gif_in_megabytes, play_.ticks()));
    } else {
        return true;
    }
    is_spoilt_ = true;
    return false;
}

std::vector<OutputFile> Recorder::finish() {
    std::vector<OutputFile> files;
    if (is_spoilt_) return files;
    if (!arguments_.screenshot.empty())
        files.push_back({arguments_.screenshot, encode_png(enlarged(play_.picture(), scale_))});
    if (!arguments_.gif.empty()) {
        if (steps_recorded_ == 0) gif_.add(play_.picture(), 1);
        files.push_back({arguments_.gif, gif_.finish()});
    }
    if (!arguments_.wav.empty()) files.push_back({arguments_.wav, encode_wav(sound_)});
    return files;
}

}  // namespace pulo::cli
