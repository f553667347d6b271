// Searching for keys that make a condition true.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "pulo/game.hpp"
#include "pulo/inspection.hpp"
#include "pulo/keys.hpp"
#include "pulo/outcome.hpp"

namespace pulo {

struct SolveProgress {
    double seconds = 0;
    std::uint64_t steps = 0;    ///< played, in all tries together
    std::uint64_t states = 0;   ///< kept, to go on from
    std::uint64_t longest = 0;  ///< steps in the longest replay to one of those
};

struct SolveOptions {
    std::string until;              ///< an expression in the game's own scope
    std::uint64_t lasting = 0;      ///< ticks for which it must then stay true
    Replay start;                   ///< played first; the search goes on from its end
    double seconds = 60;            ///< to give up after
    std::uint64_t bytes = 1 << 30;  ///< of memory for states
    unsigned threads = 0;           ///< 0 is one for each core. The keys found do not depend on it
    /// Called often, from the calling thread. The search stops if it returns false.
    std::function<bool(const SolveProgress&)> on_progress;
};

enum class Verdict {
    solved,
    impossible,  ///< every reachable state was tried with every combination of keys
    out_of_time,
    out_of_memory,
    stopped,
};

/// The last level or room that the hero got into for the first time.
struct Furthest {
    std::string level;
    Box roamed;                ///< holds every `x` and `y` that the search kept for the hero there
    double seconds_stuck = 0;  ///< since the hero last got to a new place in it
};

struct Solution {
    Verdict verdict = Verdict::stopped;
    Replay keys;  ///< if solved: from the game's start, and played once more to make sure
    SolveProgress effort;
    std::optional<Furthest> furthest;
    std::uint64_t longest_held = 0;  ///< ticks for which the condition was seen to stay true
    /// The first fault that a try ran into, if any, and the keys that lead to it.
    std::string fault;
    Replay fault_keys;
};

/// Fails only if the game or the condition has errors. Host functions are called from several threads.
Outcome<Solution> solve(const Source& source, const GameOptions& game, const SolveOptions& options);

}  // namespace pulo
