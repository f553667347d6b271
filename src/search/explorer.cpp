#include "search/explorer.hpp"

#include <algorithm>
#include <bit>

namespace pulo::search {
namespace {

constexpr std::size_t tries_in_a_batch = 64;
constexpr std::size_t steps_between_readings = 3;
/// A try goes on for about this long after the last new fact.
constexpr std::size_t patience = 48;
constexpr std::size_t longest_try = 400;
/// Now and then a try is of the longest, to sit out a wait in which nothing new is seen.
constexpr std::size_t tries_for_a_long_one = 32;

/// Presses keys as a restless player would: a direction for a while, and now and then a button.
class Fidget {
public:
    Fidget(Hash seed, Keys useful) : dice_(seed), useful_(useful), calm_(1 + dice_.below(3)) {}

    Keys next() {
        Keys keys = 0;
        for (std::size_t at = 0; at < std::size(habits); ++at) {
            const Habit& habit = habits[at];
            if (steps_left_[at] == 0) {
                held_[at] = pick(habit);
                steps_left_[at] = 1 + dice_.below(habit.longest * calm_);
            }
            --steps_left_[at];
            keys |= held_[at];
        }
        return keys & useful_;
    }

private:
    /// Holds one of some neighbouring keys, or none of them.
    struct Habit {
        int first_key;
        int keys;
        unsigned percent;
        std::size_t longest;
    };
    static constexpr Habit habits[] = {
        {0, 2, 80, 16},  // left or right
        {2, 2, 35, 16},  // up or down
        {4, 1, 35, 8},   // jump
        {5, 1, 20, 4},   // action
        {6, 5, 1, 4},    // start, or an option key
    };

    Keys pick(const Habit& habit) {
        if (!dice_.chance(habit.percent)) return 0;
        const auto choices = static_cast<std::size_t>(
            std::min(habit.keys, std::max(1, static_cast<int>(std::bit_width(useful_)) - habit.first_key)));
        return static_cast<Keys>(1 << habit.first_key << dice_.below(choices));
    }

    Dice dice_;
    Keys useful_;
    std::size_t calm_;
    std::array<Keys, std::size(habits)> held_{};
    std::array<std::size_t, std::size(habits)> steps_left_{};
};

}  // namespace

Explorer::Explorer(const Problem& problem, Crew& crew)
    : problem_(problem), crew_(crew), observer_(problem), dice_(mix(problem.start->clock().steps, 0)) {
    Probe& probe = crew.leader();
    probe.begin();
    Reading reading;
    observer_.read(probe, reading);
    Discovery start{.state = probe.whole_state()};
    observer_.interpret(reading, start.sight);
    start.key = start.sight.cell;
    archive_.add(start, 0);
}

void Explorer::make(Probe& probe, Try& attempt) const {
    probe.unpack(*attempt.from->base, attempt.from->state);
    Fidget fidget(attempt.seed, problem_.useful_keys);
    Reading before;
    Reading now;
    Sight sight;
    observer_.read(probe, before);
    std::size_t end = attempt.seed % tries_for_a_long_one == 0 ? longest_try : patience;
    while (attempt.keys.size() < std::min(end, longest_try) && crew_.goes_on(probe)) {
        const std::uint32_t hero_was = observer_.hero_place(probe.machine());
        attempt.keys.push_back(fidget.next());
        attempt.result = probe.step(attempt.keys.back());
        if (attempt.result != Probe::Result::going) return;
        if (attempt.keys.size() % steps_between_readings != 0) continue;

        observer_.read(probe, now);
        attempt.tally.count(before, now);
        // Half of the tries end when the condition stops holding.
        if (now.streak < before.streak && attempt.seed % 2 == 1) return;
        observer_.interpret(now, sight);
        if (keep_if_new(probe, sight, now.hero_place != hero_was, attempt)) {
            end = std::max(end, attempt.keys.size() + patience);
        }
        std::swap(before, now);
    }
}

// A new mixture of old facts is kept only while the hero moves, which leaves out a pause or a death at every place.
bool Explorer::keep_if_new(Probe& probe, const Sight& sight, bool hero_moves, Try& attempt) const {
    const auto along = static_cast<std::uint32_t>(attempt.keys.size());
    const std::uint32_t steps = attempt.from->steps + along;
    bool has_new_fact = false;
    std::optional<Hash> new_busy_fact;
    for (const Fact& fact : sight.facts) {
        if (archive_.knows(fact)) continue;
        if (fact.pool == Pool::busy) new_busy_fact = fact.hash;
        has_new_fact = has_new_fact || fact.pool != Pool::busy;
    }
    const Entry* known = archive_.find(sight.cell);
    const bool is_better = known == nullptr || steps < known->steps;
    const bool keeps_cell = is_better && (has_new_fact || hero_moves || !sight.has_hero);
    if (!keeps_cell && !new_busy_fact) return false;

    const Hash key = keeps_cell ? sight.cell : *new_busy_fact;
    const auto same_key = [&](const Discovery& earlier) { return earlier.key == key; };
    if (std::any_of(attempt.discoveries.begin(), attempt.discoveries.end(), same_key)) return false;
    attempt.discoveries.push_back({sight, key, probe.whole_state(), along, steps});
    return has_new_fact;
}

bool Explorer::work(Findings& findings) {
    std::vector<Try> tries(tries_in_a_batch);
    std::vector<Footprint> starts;
    for (Try& attempt : tries) {
        attempt.from = &archive_.choose(dice_);
        attempt.seed = dice_.roll();
        starts.push_back(attempt.from->footprint);
    }
    crew_.share(tries.size(), [&](Probe& probe, std::size_t at) { make(probe, tries[at]); });

    bool found_new = false;
    for (std::size_t at = 0; at < tries.size(); ++at) {
        Try& attempt = tries[at];
        const auto length = static_cast<std::uint32_t>(attempt.keys.size());
        findings.steps += length;
        observer_.learn(attempt.tally);
        const bool solves = attempt.result == Probe::Result::solved;
        const bool first_fault = attempt.result == Probe::Result::faulted && !findings.fault;
        if (attempt.discoveries.empty() && !solves && !first_fault) continue;

        const std::uint32_t trail = archive_.add_trail(starts[at], std::move(attempt.keys));
        for (const Discovery& discovery : attempt.discoveries) found_new = archive_.add(discovery, trail) || found_new;
        if (first_fault) findings.fault = archive_.path_to({trail, length});
        if (solves && !findings.solution) findings.solution = archive_.path_to({trail, length});
    }
    return found_new;
}

}  // namespace pulo::search
