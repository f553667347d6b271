#include "search/crew.hpp"

#include <algorithm>
#include <chrono>
#include <future>

namespace pulo::search {
namespace {

constexpr std::size_t steps_between_questions = 8;
constexpr std::chrono::milliseconds time_between_questions(50);

}  // namespace

Crew::Crew(const Problem& problem, unsigned threads, std::function<bool()> may_go_on)
    : probes_(std::max(1U, threads), Probe(problem)), may_go_on_(std::move(may_go_on)) {}

void Crew::share(std::size_t count, const std::function<void(Probe&, std::size_t)>& task) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&](Probe& probe) {
        for (std::size_t number = next++; number < count; number = next++) task(probe, number);
    };
    std::vector<std::future<void>> helpers;
    for (std::size_t at = 1; at < std::min(probes_.size(), count); ++at) {
        helpers.push_back(std::async(std::launch::async, work, std::ref(probes_[at])));
    }
    work(leader());
    for (const std::future<void>& helper : helpers) {
        while (helper.wait_for(time_between_questions) != std::future_status::ready) ask();
    }
}

bool Crew::goes_on(const Probe& asker) {
    if (&asker == &leader() && ++steps_of_the_leader_ % steps_between_questions == 0) ask();
    return !called_off_;
}

void Crew::ask() {
    if (!called_off_ && !may_go_on_()) called_off_ = true;
}

}  // namespace pulo::search
