// Runs a batch of tasks on all threads. Tasks only read what they share, so the results do not depend on the threads.
#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "search/probe.hpp"

namespace pulo::search {

class Crew {
public:
    /// `may_go_on` is asked often, and only from the thread that calls `share`.
    Crew(const Problem& problem, unsigned threads, std::function<bool()> may_go_on);

    Probe& leader() { return probes_.front(); }

    /// Calls `task(probe, number)` once for each number below `count`.
    void share(std::size_t count, const std::function<void(Probe&, std::size_t)>& task);

    /// A task asks this before each step, since a step of an endless loop takes long, and leaves off if it is false.
    bool goes_on(const Probe& asker);
    /// If so, the last batch may be incomplete.
    bool was_called_off() const { return called_off_; }

private:
    void ask();

    std::vector<Probe> probes_;
    std::function<bool()> may_go_on_;
    std::size_t steps_of_the_leader_ = 0;
    alignas(64) std::atomic<bool> called_off_ = false;  ///< all threads read it, so it has a cache line to itself
};

}  // namespace pulo::search
