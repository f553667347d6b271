#include "search/sweep.hpp"

#include <algorithm>
#include <utility>

namespace pulo::search {
namespace {

constexpr std::size_t steps_in_a_batch = 4096;
/// What the containers and the allocator add to each state.
constexpr std::size_t overhead_of_a_state = 160;

}  // namespace

Sweep::Sweep(const Problem& problem, Crew& crew) : problem_(problem), crew_(crew) { start(); }

void Sweep::start() {
    Probe& probe = crew_.leader();
    probe.begin();
    base_ = probe.whole_state();
    choices_.clear();
    for (Keys keys = 0; keys <= problem_.all_keys; ++keys) {
        if (!forgets_idle_ || (keys & ~problem_.useful_keys) == 0) choices_.push_back(keys);
    }
    links_.clear();
    open_.clear();
    seen_.clear();
    bytes_ = 0;
    add(0, describe(probe, 0));
}

Sweep::Successor Sweep::describe(Probe& probe, Keys keys) const {
    Bytes state = probe.pack(base_);
    probe.normalise(forgets_idle_);
    return {keys, Probe::Result::going, std::move(state), std::string(as_text(probe.pack(base_)))};
}

std::vector<Sweep::Successor> Sweep::expand(Probe& probe, const Open& open) const {
    std::vector<Successor> successors;
    for (const Keys keys : choices_) {
        if (!crew_.goes_on(probe)) break;
        probe.unpack(base_, open.state);
        const Probe::Result result = probe.step(keys);
        Successor successor = result == Probe::Result::going ? describe(probe, keys) : Successor{keys, result};
        if (!seen_.contains(successor.identity)) successors.push_back(std::move(successor));
    }
    return successors;
}

void Sweep::add(std::uint32_t parent, Successor successor) {
    const std::size_t size = successor.identity.size() + successor.state.size() + overhead_of_a_state;
    if (!seen_.insert(std::move(successor.identity)).second) return;
    bytes_ += size;
    open_.push_back({static_cast<std::uint32_t>(links_.size()), std::move(successor.state)});
    links_.push_back({parent, successor.keys});
}

void Sweep::work(Findings& findings) {
    const std::size_t count = std::min(open_.size(), steps_in_a_batch / choices_.size());
    std::vector<std::vector<Successor>> found(count);
    crew_.share(count, [&](Probe& probe, std::size_t at) { found[at] = expand(probe, open_[at]); });
    findings.steps += count * choices_.size();

    for (std::vector<Successor>& successors : found) {
        const std::uint32_t parent = open_.front().link;
        bytes_ -= open_.front().state.size();
        open_.pop_front();
        for (Successor& successor : successors) {
            if (successor.result == Probe::Result::solved) {
                findings.solution = path_through(parent, successor.keys);
                return;
            }
            if (successor.result == Probe::Result::faulted) {
                if (!findings.fault) findings.fault = path_through(parent, successor.keys);
                if (std::exchange(forgets_idle_, false)) return start();
            }
            if (successor.result == Probe::Result::going) add(parent, std::move(successor));
        }
    }
}

Path Sweep::path_through(std::uint32_t link, Keys last) const {
    Path path{last};
    for (; link != 0; link = links_[link].parent) path.push_back(links_[link].keys);
    std::reverse(path.begin(), path.end());
    return path;
}

}  // namespace pulo::search
