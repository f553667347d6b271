#include "codegen/compiler.hpp"

#include <algorithm>
#include <cmath>

#include "codegen/blocks.hpp"
#include "codegen/finish/liveness.hpp"

namespace pulo::codegen {
namespace {

// How many ops the search may try for a whole program. Counting work, not time, makes every build the same.
constexpr float most_work = 5e6F;
constexpr float most_work_per_step = 3e4F;

constexpr Price push_and_pop{2, 22};

/// Hot code claims more, but even the coldest claims some.
float claim_on_work(const Routine& routine) {
    float claim = 0;
    for (const Block& block : routine.blocks)
        claim += static_cast<float>(block.steps.size()) * std::sqrt(0.02F + block.weight);
    return claim;
}

/// How likely a caller is to miss each register, in pushes and pops.
constexpr PerRegister odds_of_saving{0.2F, 0.2F, 0.2F, 0.2F, 0.3F, 0.3F, 0, 0.08F, 0.08F};

Frames larger(const Frames& one, const Frames& other) {
    return {std::max(one.near_size, other.near_size), std::max(one.far_size, other.far_size)};
}

void clean_up(Code& code, const Task& task) {
    remove_dead_ops(code, task);
    use_known_values(code, task);
    remove_dead_ops(code, task);
}

}  // namespace

Compiler::Compiler(const Surroundings& surroundings, Conventions& conventions, const Routines& routines, int effort)
    : around_(surroundings),
      conventions_(conventions),
      routines_(routines),
      prices_(surroundings.layout.cpu),
      effort_(effort),
      costs_of_saving_(routines.size()) {
    float steps = 0;
    for (const Routine& routine : routines) {
        claims_left_ += claim_on_work(routine);
        for (const Block& block : routine.blocks) {
            steps += static_cast<float>(block.steps.size());
            for (const Step& step : block.steps) {
                if (step.action == Action::call) costs_of_saving_[step.callee] += push_and_pop.at(block.weight);
            }
        }
    }
    work_left_ = std::min(most_work, most_work_per_step * steps) * static_cast<float>(effort) / 100;
}

/// What one function leaves unused goes to those after it.
float Compiler::share_of_work(const Routine& routine) {
    const float claim = claim_on_work(routine);
    const float share = claim / std::max(claims_left_, claim);
    claims_left_ -= claim;
    return std::max(0.0F, work_left_ * share);
}

Plan Compiler::plan(const Task& task, float work) {
    Plan made = plan_function(task, static_cast<std::size_t>(work));
    work_left_ -= static_cast<float>(made.work);
    return made;
}

/// A function that leaves some registers alone may be slower, and yet save its callers more.
Plan Compiler::plan_frugally(Task& task, float work, float cost_of_saving) {
    constexpr Mask ix = pair_bits(IXH);
    constexpr float least_work_per_block = 2000;
    if (cost_of_saving == 0 || work < least_work_per_block * static_cast<float>(task.routine.blocks.size()))
        return plan(task, work);
    constexpr float least_stake = 0.06F;  // of the function's own cost
    constexpr float glances_in_whole = 12;
    std::vector<std::pair<float, Mask>> tried;
    for (const Mask spared : {Mask{0}, ix, ix | pair_bits(D), ix | pair_bits(H), ix | pair_bits(D) | pair_bits(H)}) {
        if (spared == ix && !has(task.usable(), IXL)) continue;
        task.spared = spared;
        Plan glance = plan(task, work / glances_in_whole);
        for_each_register(clobbers_of(glance.code, task) & task.usable(),
                          [&](Reg reg) { glance.cost += cost_of_saving * odds_of_saving[reg]; });
        tried.emplace_back(glance.cost, spared);
        if (cost_of_saving < least_stake * glance.cost) break;
    }
    task.spared = std::ranges::min(tried).second;
    return plan(task, work * (1 - static_cast<float>(tried.size()) / glances_in_whole));
}

/// Functions that can reach each other save their slots when they do, so they all start at the same place.
Frames Compiler::first_slots(ir::FunctionId id) {
    const ir::CallGraph& calls = around_.calls;
    Frames first;
    for (const ir::FunctionId member : calls.recursive.contains(id) ? calls.recursive.members() : std::vector{id}) {
        if (!calls.can_reenter(id, member)) continue;
        for (const ir::FunctionId callee : calls.callees[member]) {
            if (!calls.can_reenter(id, callee)) first = larger(first, frames_below_[calls.component[callee]]);
        }
    }
    return first;
}

void Compiler::settle_convention(ir::FunctionId id, const Plan& plan, const Task& task) {
    if (around_.calls.recursive.contains(id)) return;
    Convention& convention = conventions_[id];
    convention.clobbers = clobbers_of(plan.code, task);
    for (const Byte parameter : task.routine.parameters) {
        const Mask holders = plan.entry.find(parameter);
        convention.parameters.push_back(holders != 0 ? std::optional(first_of(holders)) : std::nullopt);
    }
}

Listing Compiler::compile(ir::FunctionId id, const Places& places) {
    Task task{routines_[id], conventions_[id], around_, prices_, effort_};
    const float work = share_of_work(task.routine);
    Plan best;
    Frames slots;
    // Only the finished code shows whether its slots fit in the near area.
    for (const bool near_slots : {true, false}) {
        task.near_slots = near_slots;
        best = plan_frugally(task, work, costs_of_saving_[id]);
        sort_in_reverse_postorder(best.code.blocks);
        clean_up(best.code, task);
        slots = first_slots(id);
        int& used = near_slots ? slots.near_size : slots.far_size;
        used += assign_slots(best.code, task, used);
        if (slots.near_size <= around_.layout.near_slots) break;
    }
    Frames& below = frames_below_[around_.calls.component[id]];
    below = larger(below, slots);
    frames_ = larger(frames_, slots);

    reshape(best.code, task);
    clean_up(best.code, task);
    combine_ops(best.code, task);
    settle_convention(id, best, task);
    return write_out(best.code, id, task, places);
}

}  // namespace pulo::codegen
