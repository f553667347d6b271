// Builds one MPAGD game's tape, plays it in the emulator beside the VM, and counts its bytes and T-states.
#pragma once

#include <map>
#include <string>

#include "base/files.hpp"
#include "pulo/keys.hpp"

namespace pulo::bench {

/// Numbers by name.
using Figures = std::map<std::string, double>;

struct Trial {
    std::string path;
    Replay keys;
    std::size_t ticks = 0;
    /// A letter for each tick: '.' if ordinary, 'r' if it draws a room, or any other. If it is empty, a tick is
    /// ordinary unless it takes more than four frames, and none counts as drawing a room.
    std::string kinds;
    std::string profiled;  ///< the figure whose ticks to profile, if any
};

struct Measurement {
    /// "bytes", "tick", "worst" and perhaps "room", in bytes and T-states; "vm", "start_ms" and "build_ms".
    Figures figures;
    Figures profile;  ///< T-states in the profiled ticks, by symbol
};

/// Fails if the game does not build, if it stalls, or if the tape's screen ever differs from the VM's.
Result<Measurement> measure(const Trial& trial);

}  // namespace pulo::bench
