// Runs the explorer and the sweep by turns, until one of them has an answer or a limit is met.
#pragma once

#include <cstdint>
#include <functional>

#include "search/archive.hpp"

namespace pulo::search {

enum class Ending { solved, impossible, out_of_memory, stopped };

struct Effort {
    std::uint64_t steps = 0;
    std::uint64_t states = 0;
    std::uint64_t longest = 0;
    std::uint64_t longest_streak = 0;
    std::optional<Frontier> frontier;
};

struct Limits {
    std::uint64_t bytes = 0;
    unsigned threads = 1;
    std::function<bool(const Effort&)> may_go_on;  ///< asked often, from the calling thread
};

struct Answer {
    Ending ending = Ending::stopped;
    Findings findings;
    Effort effort;
};

Answer run(const Problem& problem, const Limits& limits);

}  // namespace pulo::search
