// A compiled game at play: the VM, the host's screen and sound, and the count of frames, ticks and steps.
//
// This folder needs only the VM's interpreter and the host's devices, so the same code runs in a browser.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assets/image.hpp"
#include "targets/host/canvas.hpp"
#include "targets/host/synthesiser.hpp"
#include "vm/machine.hpp"

namespace pulo::runtime {

/// Bits 0 to 6 are L R U D A B C, and bits 7 to 10 an MPAGD game's option keys.
using Keys = std::uint16_t;

/// A step is one entry of a `.keys` file: a tick, or two frames of an MPAGD game's real wait.
struct Clock {
    std::uint64_t steps = 0;
    std::uint64_t ticks = 0;
    std::uint64_t frames = 0;
    std::uint32_t frames_in_step = 0;
    vm::Stop stop = vm::Stop::frame;
    bool ticking = false;  ///< whether tick 0 has been reached
    std::uint16_t padding = 0;
};

int frames_per_second(const vm::Program& program);

class Session {
public:
    /// Stands before `main`, so that the host can bind its functions and load saved values. The program must outlive
    /// the session. If it was compiled to be `unattended`, its waits use up no keys.
    explicit Session(const vm::Program& program, bool unattended = false);

    /// Runs to the first tick, or into the first real wait.
    void start();

    /// Runs to the next frame or tick.
    vm::Stop advance(Keys keys);
    /// Runs until `clock().steps` has risen by one. Once the game has ended, neither of these does anything.
    vm::Stop step(Keys keys);
    /// See `Canvas::hold`.
    void type(std::string_view spectrum_keys) { typed_ = spectrum_keys; }

    const Clock& clock() const { return clock_; }
    bool has_ended() const { return clock_.stop == vm::Stop::finished || clock_.stop == vm::Stop::fault; }

    vm::Machine& machine() { return machine_; }
    const vm::Machine& machine() const { return machine_; }
    const std::optional<targets::host::Canvas>& canvas() const { return canvas_; }

    /// Empty if the game has no screen.
    assets::Image picture() const;

    /// From now on each frame adds its samples to `sound()`. A rate of 0 stops that.
    void listen(int sample_rate);
    std::vector<std::int16_t>& sound() { return sound_; }

    /// Replaces `snapshot` with the machine's state, and then the clock.
    void save(Bytes& snapshot) const;
    void restore(ByteView snapshot);
    /// Takes another play's counts, as when an edited game goes on from it.
    void take_counts(const Clock& other);

private:
    void end_step();

    vm::Machine machine_;
    std::optional<targets::host::Canvas> canvas_;
    std::uint32_t longest_step_;  ///< in frames
    Clock clock_;
    std::string typed_;
    std::optional<targets::host::Synthesiser> synthesiser_;
    std::vector<std::int16_t> sound_;
};

}  // namespace pulo::runtime
