// Leaves values in memory, where instructions can use them as they lie, and where they need no slot of their own.
//
// Assumes that only the variables that carry phis' operands are set twice. Guarantees that addresses and arguments
// hold no indexed cells, which the search relies on always to find a way.

#include <algorithm>
#include <map>

#include "codegen/steps/passes.hpp"

namespace pulo::codegen {
namespace {

std::vector<unsigned> count_definitions(const Routine& routine) {
    std::vector<unsigned> counts(routine.variables);
    for (const Block& block : routine.blocks) {
        for (const Step& step : block.steps) for_each_result(step, [&](Byte result) { ++counts[result.id()]; });
    }
    return counts;
}

/// A value that is stored in the block that makes it goes on under a new name, which may then stay in that cell.
void rename_after_stores(Routine& routine) {
    std::vector<unsigned> uses_left = count_uses(routine);
    std::map<Byte, Byte> names;
    const auto replace = [&](Byte& value) {
        if (const auto found = names.find(value); found != names.end()) value = found->second;
    };
    for (Block& block : routine.blocks) {
        VariableSet made_here;
        for (Step& step : block.steps) {
            for_each_use(routine, step, [&](Byte variable) { --uses_left[variable.id()]; });
            for_each_operand(step, [&](Byte& operand) {
                replace(operand);
                if (!operand.is_cell()) return;
                replace(routine.cells[operand.id()].address.low);
                replace(routine.cells[operand.id()].address.high);
            });
            for_each_result(step, [&](Byte result) { made_here.insert(result); });
            if (step.action != Action::store || routine.is_fleeting(step.y)) continue;
            if (!made_here.contains(step.x) || uses_left[step.x.id()] == 0) continue;
            step.result = routine.new_variable();
            names[step.x] = step.result;
        }
    }
}

/// One round, for the cells with constant addresses or for the indexed ones.
class Deferral {
public:
    Deferral(Routine& routine, bool indexed)
        : routine_(routine), indexed_(indexed), homes_(routine.variables), weights_(routine.variables) {}

    void run() {
        find_candidates();
        Liveness liveness = find_liveness(routine_);
        for (std::size_t block = 0; block < routine_.blocks.size(); ++block) check(block, liveness.out[block]);
        for (Block& block : routine_.blocks) {
            std::erase_if(block.steps,
                          [&](const Step& step) { return step.action == Action::copy && has_home(step.result); });
            for (Step& step : block.steps) {
                if (has_home(step.result)) step.result = {};
            }
        }
        rename(routine_, homes_);
    }

private:
    bool has_home(Byte value) const { return value.is_variable() && homes_[value.id()].exists(); }
    void refuse(Byte value) {
        if (value.is_variable()) homes_[value.id()] = {};
    }

    void find_candidates() {
        const std::vector<unsigned> definitions = count_definitions(routine_);
        uses_ = count_uses(routine_);
        for (const Block& block : routine_.blocks) {
            for (std::size_t at = 0; at + 1 < block.steps.size(); ++at) {
                const Step& step = block.steps[at];
                const Byte cell = step.action == Action::store ? step.y : step.x;
                if (step.action > Action::store || !step.result.exists() || !cell.is_cell()) continue;
                if (definitions[step.result.id()] != 1 || routine_.is_indexed(cell) != indexed_) continue;
                const Word address = routine_.cell(cell).address;
                if (routine_.changes(step, address.low) || routine_.changes(step, address.high)) continue;
                const Step& next = block.steps[at + 1];
                const bool is_used_at_once =
                    uses_[step.result.id()] == 1 && (next.x == step.result || next.y == step.result);
                if (routine_.is_fleeting(cell) && (!is_used_at_once || routine_.has_effects(next))) continue;
                homes_[step.result.id()] = cell;
                weights_[step.result.id()] = block.weight;
            }
        }
    }

    void check(std::size_t block, VariableSet& live) {
        const std::vector<Step>& steps = routine_.blocks[block].steps;
        for (std::size_t at = steps.size(); at-- > 0;) {
            const Step& step = steps[at];
            for (const Byte variable : live) {
                const bool is_outlived = has_home(variable) && routine_.changes(step, homes_[variable.id()]);
                if (is_outlived && variable != step.result) refuse(variable);
            }
            live.step_back(routine_, step);
            if (indexed_) check_uses(routine_.blocks[block], at, live);
        }
    }

    void check_uses(const Block& block, std::size_t at, const VariableSet& live) {
        const Step& step = block.steps[at];
        for_each_operand(step, [&](Byte operand) {
            if (operand.is_cell()) {
                refuse(routine_.cell(operand).address.low);
                refuse(routine_.cell(operand).address.high);
            }
            if (!has_home(operand)) return;
            // Keeping an address alive would cost more registers than keeping the value.
            const Word address = routine_.cell(homes_[operand.id()]).address;
            const auto is_at_hand = [&](Byte half) { return !half.is_variable() || live.contains(half); };
            const bool is_cheap =
                (is_at_hand(address.low) && is_at_hand(address.high)) || is_fresh(block.steps, at, operand);
            const bool is_in_deeper_loop = block.weight > 1.5F * weights_[operand.id()];
            if (step.action >= Action::call || !is_cheap || is_in_deeper_loop) refuse(operand);
        });
    }

    /// Whether this is the only use of a value that was loaded just before.
    bool is_fresh(const std::vector<Step>& steps, std::size_t at, Byte variable) const {
        constexpr std::size_t reach = 6;
        for (std::size_t back = 1; back <= std::min(at, reach); ++back) {
            const Step& earlier = steps[at - back];
            if (earlier.result == variable) return uses_[variable.id()] == 1;
            if (earlier.action != Action::copy && earlier.action != Action::store && !earlier.gives_carry) return false;
        }
        return false;
    }

    Routine& routine_;
    bool indexed_;
    std::vector<Byte> homes_;
    std::vector<float> weights_;  ///< of the blocks that make them
    std::vector<unsigned> uses_;
};

}  // namespace

void leave_in_memory(Routine& routine) {
    rename_after_stores(routine);
    Deferral(routine, false).run();
    Deferral(routine, true).run();
}

}  // namespace pulo::codegen
