// Each change is tried by playing on with the old keys. It is kept if that solves the problem or comes to the very
// state that the old keys did, and dropped once the hero has been off the old track for a while.
#include "search/polish.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "search/facts.hpp"

namespace pulo::search {
namespace {

constexpr std::uint64_t polishing_steps = 3'000'000;
constexpr std::size_t steps_off_track = 40;
constexpr std::size_t longest_shortcut = 40;
constexpr std::size_t shortcuts_tried = 6;
constexpr std::size_t steps_between_shortcuts = 2;
constexpr int most_passes = 3;

/// Held keys that may lead straight to a later place: each direction, and a jump to either side.
constexpr Keys shortcut_keys[] = {0x01, 0x02, 0x04, 0x08, 0x11, 0x12};

/// One step of the solution, and where it leads.
struct Stride {
    Keys keys = 0;
    Hash place = 0;  ///< of the hero, with the scene
    Hash state = 0;  ///< of all that matters
};

/// Other keys, in place of the strides from here up to `end`.
struct Change {
    Path keys;
    std::size_t end = 0;
};

class Polisher {
public:
    Polisher(const Problem& problem, Findings& findings, const std::function<bool()>& may_go_on)
        : problem_(problem),
          findings_(findings),
          may_go_on_(may_go_on),
          last_step_(findings.steps + polishing_steps),
          observer_(problem),
          probe_(problem) {}

    Path run() {
        probe_.begin();
        for (const Keys keys : *findings_.solution) strides_.push_back(stride(keys));
        for (int pass = 0; pass < most_passes; ++pass) {
            const std::size_t length = strides_.size();
            walk([&] { release_keys(); });
            if (problem_.lasting == 0) walk([&] { take_shortcut(); });
            if (strides_.size() == length) break;
        }
        walk([&] { release_keys(); });

        Path path;
        for (const Stride& one : strides_) path.push_back(one.keys);
        return solves(path) ? path : *findings_.solution;
    }

private:
    Hash place_now() const {
        const vm::Machine& machine = probe_.machine();
        return mix(problem_.scene == nullptr ? 0 : machine.read(*problem_.scene), observer_.hero_place(machine));
    }

    void step(Keys keys) {
        result_ = probe_.step(keys);
        ++findings_.steps;
    }

    Stride stride(Keys keys) {
        step(keys);
        Hash state = probe_.streak();
        const vm::Machine& machine = probe_.machine();
        for (const auto& [variable, bits] : problem_.variables) {
            if (bits == 0) continue;
            state =
                mix(state, variable->length == 1 ? machine.read(*variable) & bits
                                                 : std::hash<std::string_view>()(as_text(machine.bytes(*variable))));
        }
        return {keys, place_now(), state};
    }

    bool solves(const Path& path) {
        result_ = probe_.begin();
        for (const Keys keys : path) step(keys);
        return result_ == Probe::Result::solved;
    }

    /// Stands before each stride in turn.
    template <class Improve>
    void walk(const Improve& improve) {
        probe_.begin();
        for (at_ = 0; at_ < strides_.size() && findings_.steps < last_step_ && may_go_on_(); ++at_) {
            here_ = probe_.whole_state();
            improve();
            probe_.restore(here_);
            step(strides_[at_].keys);
        }
    }

    bool try_change(const Change& change) {
        probe_.restore(here_);
        result_ = Probe::Result::going;
        std::vector<Stride> made;
        for (std::size_t at = 0; at < change.keys.size() && result_ == Probe::Result::going; ++at) {
            made.push_back(stride(change.keys[at]));
        }
        std::size_t next = change.end;
        bool rejoined = false;
        for (std::size_t astray = 0; !rejoined && result_ == Probe::Result::going; ++next) {
            if (next == strides_.size() || astray == steps_off_track) return false;
            made.push_back(stride(strides_[next].keys));
            astray = made.back().place == strides_[next].place ? 0 : astray + 1;
            rejoined = made.back().state == strides_[next].state && next + 1 < strides_.size();
        }
        if (result_ != Probe::Result::going && result_ != Probe::Result::solved) return false;

        if (result_ == Probe::Result::going) made.insert(made.end(), stride_at(next), strides_.end());
        strides_.resize(at_);
        strides_.insert(strides_.end(), made.begin(), made.end());
        return true;
    }

    std::vector<Stride>::iterator stride_at(std::size_t at) {
        return strides_.begin() + static_cast<std::ptrdiff_t>(at);
    }

    /// Tries to do without each key that goes down here, for as long as it is held.
    void release_keys() {
        for (int bit = 0; problem_.all_keys >> bit != 0; ++bit) {
            const auto is_held = [&](std::size_t at) {
                return at < strides_.size() && (strides_[at].keys >> bit & 1) != 0;
            };
            if (!is_held(at_) || (at_ > 0 && is_held(at_ - 1))) continue;
            Change change{.end = at_};
            for (; is_held(change.end); ++change.end)
                change.keys.push_back(static_cast<Keys>(strides_[change.end].keys ^ 1 << bit));
            try_change(change);
        }
    }

    /// Looks for places further on that can be reached from here sooner, and tries those that would save the most.
    void take_shortcut() {
        if (at_ % steps_between_shortcuts != 0) return;
        std::unordered_multimap<Hash, std::size_t> later;
        for (std::size_t at = at_; at < strides_.size(); ++at) {
            if (at == at_ || strides_[at].place != strides_[at - 1].place) later.emplace(strides_[at].place, at + 1);
        }
        std::vector<Change> changes;
        const auto offer = [&](Keys keys, std::size_t length) {
            const auto [first, last] = later.equal_range(place_now());
            for (auto match = first; match != last; ++match) {
                if (match->second > at_ + length) changes.push_back({Path(length, keys), match->second});
            }
        };
        offer(0, 0);
        for (const Keys keys : shortcut_keys) {
            probe_.restore(here_);
            result_ = Probe::Result::going;
            for (std::size_t length = 1; length <= longest_shortcut && result_ == Probe::Result::going; ++length) {
                const Hash before = place_now();
                step(keys);
                if (place_now() == before) break;
                offer(keys, length);
            }
        }
        try_best(std::move(changes));
    }

    /// The boldest change often skips something that is needed, so the tries are spread from it down to the meekest.
    void try_best(std::vector<Change> changes) {
        const auto rank = [](const Change& one) {
            return std::tuple(one.end - one.keys.size(), one.end, one.keys.empty() ? 0 : -one.keys.front());
        };
        std::sort(changes.begin(), changes.end(), [&](const Change& a, const Change& b) { return rank(a) > rank(b); });
        const std::size_t tries = std::min(shortcuts_tried, changes.size());
        for (std::size_t number = 0; number < tries; ++number) {
            if (try_change(changes[number * changes.size() / tries])) return;
        }
    }

    const Problem& problem_;
    Findings& findings_;
    const std::function<bool()>& may_go_on_;
    std::uint64_t last_step_;
    Observer observer_;
    Probe probe_;
    Probe::Result result_ = Probe::Result::going;
    std::vector<Stride> strides_;
    std::size_t at_ = 0;
    Bytes here_;  ///< the state before the stride at `at_`
};

}  // namespace

Path polish(const Problem& problem, Findings& findings, const std::function<bool()>& may_go_on) {
    return Polisher(problem, findings, may_go_on).run();
}

}  // namespace pulo::search
