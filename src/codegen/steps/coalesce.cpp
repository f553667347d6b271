// Leaves SSA: merges the variables that copies join, the most often run first, where their lives do not overlap.

#include <algorithm>
#include <map>
#include <set>

#include "codegen/steps/passes.hpp"

namespace pulo::codegen {
namespace {

bool joins_variables(const Step& step) {
    return step.action <= Action::store && step.x.is_variable() && step.result.exists();
}

class Coalescer {
public:
    explicit Coalescer(Routine& routine) : routine_(routine), names_(routine.variables) {}

    void run() {
        std::vector<std::tuple<float, Byte, Byte>> copies;
        for (const Block& block : routine_.blocks) {
            for (const Step& step : block.steps) {
                if (!joins_variables(step)) continue;
                copies.emplace_back(-block.weight, step.x, step.result);
                rivals_[step.x];
                rivals_[step.result];
            }
        }
        find_rivals();
        std::ranges::sort(copies);
        for (const auto& [weight, from, to] : copies) merge(name_of(from), name_of(to));
        for (std::size_t id = 0; id < names_.size(); ++id) names_[id] = name_of(Byte::variable(id));
        rename(routine_, names_);
        for (Block& block : routine_.blocks) {
            std::erase_if(block.steps,
                          [](const Step& step) { return step.action == Action::copy && step.x == step.result; });
        }
    }

private:
    void add_rivals(Byte made, const VariableSet& live, Byte equal) {
        if (!rivals_.contains(made)) return;
        for (const Byte other : live) {
            if (other == made || other == equal || !rivals_.contains(other)) continue;
            rivals_[made].insert(other);
            rivals_[other].insert(made);
        }
    }

    void find_rivals() {
        Liveness liveness = find_liveness(routine_);
        for (std::size_t at = 0; at < routine_.blocks.size(); ++at) {
            const std::vector<Step>& steps = routine_.blocks[at].steps;
            for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
                const Byte equal = joins_variables(*step) ? step->x : Byte();
                for_each_result(*step, [&](Byte result) { add_rivals(result, liveness.out[at], equal); });
                liveness.out[at].step_back(routine_, *step);
            }
        }
        for (const Byte parameter : routine_.parameters) add_rivals(parameter, liveness.in[0], {});
    }

    Byte name_of(Byte variable) const {
        while (names_[variable.id()].exists() && names_[variable.id()] != variable) variable = names_[variable.id()];
        return variable;
    }

    void merge(Byte kept, Byte gone) {
        if (kept == gone || rivals_[kept].contains(gone)) return;
        if (rivals_[kept].size() < rivals_[gone].size()) std::swap(kept, gone);
        names_[gone.id()] = kept;
        for (const Byte rival : rivals_[gone]) {
            rivals_[kept].insert(rival);
            rivals_[rival].erase(gone);
            rivals_[rival].insert(kept);
        }
    }

    Routine& routine_;
    std::vector<Byte> names_;
    std::map<Byte, std::set<Byte>> rivals_;  ///< of the variables that copies join
};

void merge_equal_cells(Routine& routine) {
    std::map<Cell, Byte> names;
    const auto name = [&](Byte cell) { return names.emplace(routine.cell(cell), cell).first->second; };
    for (Block& block : routine.blocks) {
        for (Step& step : block.steps) {
            for_each_operand(step, [&](Byte& operand) {
                if (!operand.is_cell() || routine.is_fleeting(operand)) return;
                Word& address = routine.cells[operand.id()].address;
                if (address.low.is_cell()) address.low = name(address.low);
                if (address.high.is_cell()) address.high = name(address.high);
                operand = name(operand);
            });
        }
    }
}

}  // namespace

void coalesce(Routine& routine) {
    Coalescer(routine).run();
    merge_equal_cells(routine);
}

}  // namespace pulo::codegen
