// Orders the steps of each block. Assumes that only copies read and set the variables that are set twice.
//
// Steps that pass flags to each other move as one unit. A unit that feeds just one other sinks to it, unless a call
// or a store to what it reads lies between, so each expression is worked out depth first where it is wanted.

#include <algorithm>
#include <map>

#include "codegen/steps/passes.hpp"

namespace pulo::codegen {
namespace {

class Scheduler {
public:
    Scheduler(const Routine& routine, std::vector<Step> steps, const std::vector<unsigned>& uses)
        : routine_(routine), steps_(std::move(steps)), uses_(uses) {}

    std::vector<Step> run() {
        find_units();
        for (std::size_t unit = units_.size(); unit-- > 0;) choose_place(unit);
        std::vector<std::size_t> roots;
        for (std::size_t unit = 0; unit < units_.size(); ++unit) {
            Unit& one = units_[unit];
            for (const std::size_t input : one.inputs) {
                if (units_[input].sinks) one.depth = std::max(one.depth, units_[input].depth);
            }
            if (steps_[one.begin].action != Action::copy && !steps_pointer(one)) ++one.depth;
            if (!one.sinks) roots.push_back(unit);
        }
        std::ranges::stable_sort(roots, {}, [&](std::size_t unit) { return units_[unit].place; });
        for (const std::size_t root : roots) emit(root);
        return std::move(ordered_);
    }

private:
    struct Unit {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::vector<std::size_t> inputs;  ///< the units that feed it, its first operand's last
        std::vector<std::size_t> users;   ///< one for each use in this block
        std::size_t place = 0;  ///< twice the number of the unit that it goes with, or one more to go after it
        int depth = 0;
        bool sinks = false;
        bool done = false;
    };

    void find_units() {
        std::map<Byte, std::size_t> makers;
        for (std::size_t at = 0; at < steps_.size(); ++at) {
            if (!reads_flags(steps_[at].action)) units_.push_back({.begin = at});
            const std::size_t unit = units_.size() - 1;
            units_[unit].end = at + 1;
            for_each_use(routine_, steps_[at], [&](Byte variable) {
                readers_[variable].push_back(unit);
                const auto maker = makers.find(variable);
                if (maker == makers.end()) return;
                units_[unit].inputs.insert(units_[unit].inputs.begin(), maker->second);
                units_[maker->second].users.push_back(unit);
            });
            for_each_result(steps_[at], [&](Byte result) { makers[result] = unit; });
        }
    }

    /// Whether it adds a little to an address, which needs no A, and is best done once the old address has been used.
    bool steps_pointer(const Unit& unit) const {
        const Step& step = steps_[unit.begin];
        return unit.sinks && step.action == Action::add && step.y.is_number() &&
               steps_[units_[unit.users[0]].begin].x.is_cell();
    }

    /// Whether the unit may move down to just before `place`.
    bool can_reach(std::size_t unit, std::size_t place) const {
        constexpr std::size_t farthest = 200;
        const Step& step = steps_[units_[unit].begin];
        if (place / 2 - unit > farthest) return false;
        for (std::size_t other = unit + 1; other * 2 < place; ++other) {
            const Step& passed = steps_[units_[other].begin];
            if (passed.action == Action::call || routine_.changes(passed, step.x)) return false;
        }
        return true;
    }

    void choose_place(std::size_t number) {
        Unit& unit = units_[number];
        unit.place = number * 2;
        std::size_t uses = 0;
        for (std::size_t at = unit.begin; at < unit.end; ++at) {
            if (routine_.has_effects(steps_[at])) return;
            for_each_result(steps_[at], [&](Byte result) { uses += uses_[result.id()]; });
        }
        std::size_t first_use = units_.back().place;
        for (const std::size_t user : unit.users) first_use = std::min(first_use, units_[user].place);
        const bool has_one_user = uses == unit.users.size() && uses > 0 && unit.users.front() == unit.users.back();
        if (has_one_user && can_reach(number, first_use)) {
            unit.sinks = true;
            unit.place = first_use;
        } else if (const Step& step = steps_[unit.begin]; step.action == Action::add && step.y.is_number()) {
            follow_readers(number, step.x, first_use);
        }
    }

    /// `i + 1` waits until `i` is done with, so that both can have one register, or else until it is wanted.
    void follow_readers(std::size_t number, Byte operand, std::size_t first_use) {
        Unit& unit = units_[number];
        if (!operand.is_variable()) return;
        std::size_t place = 0;
        for (const std::size_t reader : readers_[operand]) {
            // An earlier reader has no place yet, but will go where its users do.
            const bool waits = reader < number && !units_[reader].users.empty() && units_[reader].users[0] > number;
            if (waits || reader > number)
                place = std::max(place, units_[waits ? units_[reader].users[0] : reader].place | 1U);
        }
        const bool lives_on = place > first_use || readers_[operand].size() < uses_[operand.id()];
        if (lives_on && !unit.users.empty() && can_reach(number, first_use)) {
            unit.sinks = true;
            unit.place = first_use;
        } else if (place > 0) {
            unit.place = std::max(unit.place, std::min(place, first_use - 1));
        }
    }

    void emit(std::size_t number) {
        Unit& unit = units_[number];
        if (std::exchange(unit.done, true)) return;
        // Plain loads come last, in the order in which they were written.
        std::ranges::stable_sort(unit.inputs, std::greater(), [&](std::size_t input) {
            return std::pair(units_[input].depth, units_[input].depth == 0 ? units_.size() - input : 0);
        });
        for (const std::size_t input : unit.inputs) emit(input);
        for (std::size_t at = unit.begin; at < unit.end; ++at) ordered_.push_back(std::move(steps_[at]));
    }

    const Routine& routine_;
    std::vector<Step> steps_;
    const std::vector<unsigned>& uses_;
    std::vector<Unit> units_;
    std::map<Byte, std::vector<std::size_t>> readers_;
    std::vector<Step> ordered_;
};

}  // namespace

void schedule(Routine& routine) {
    const std::vector<unsigned> uses = count_uses(routine);
    for (Block& block : routine.blocks) {
        block.steps = Scheduler(routine, std::move(block.steps), uses).run();
    }
}

}  // namespace pulo::codegen
