// Runs a batch of tasks on all threads. Tasks only read what they share, so the results do not depend on the threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "search/probe.hpp"

namespace pulo::search {

class Crew {
public:
    Crew(const Problem& problem, unsigned threads) : probes_(std::max(1U, threads), Probe(problem)) {}

    Probe& leader() { return probes_.front(); }

    /// Calls `task(probe, number)` once for each number below `count`.
    template <class Task>
    void share(std::size_t count, const Task& task) {
        std::atomic<std::size_t> next = 0;
        const auto work = [&](Probe& probe) {
            for (std::size_t number = next++; number < count; number = next++) task(probe, number);
        };
        std::vector<std::thread> helpers;
        for (std::size_t at = 1; at < std::min(probes_.size(), count); ++at) {
            helpers.emplace_back(work, std::ref(probes_[at]));
        }
        work(leader());
        for (std::thread& helper : helpers) helper.join();
    }

private:
    std::vector<Probe> probes_;
};

}  // namespace pulo::search
