// Builds one MPAGD game's tape, plays it in the emulator beside the VM, and counts its bytes and T-states.
#pragma once

#include <map>
#include <string>

#include "base/files.hpp"
#include "pulo/keys.hpp"

namespace pulo::bench {

/// Numbers by name.
using Figures = std::map<std::string, double>;

inline constexpr char ordinary_tick = '.';
inline constexpr char room_tick = 'r';

struct Trial {
    std::string path;
    Replay keys;
    std::size_t ticks = 0;
    /// A letter for each tick: ordinary, drawing a room, or any other. If it is empty, a tick is ordinary unless it
    /// takes more than four frames, and none counts as drawing a room.
    std::string kinds;
    char profiled_kind = 0;  ///< the ticks to profile, if any
};

struct Measurement {
    /// "bytes", "tick", "worst" and perhaps "room", in bytes and T-states; "start_ms" and "build_ms".
    Figures figures;
    Figures profile;  ///< T-states in a profiled tick, by symbol
};

/// Fails if the game does not build, if it stalls, or if the tape's screen ever differs from the VM's.
Result<Measurement> measure(const Trial& trial);

}  // namespace pulo::bench
