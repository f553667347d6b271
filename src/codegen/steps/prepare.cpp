// Runs the passes over every function, and weighs the functions against each other.

#include <algorithm>

#include "codegen/steps/passes.hpp"

namespace pulo::codegen {
namespace {

/// The least and the most that the entry of a function can weigh, by its heat.
constexpr std::array<std::pair<float, float>, 3> entry_weights{{{0.002F, 0.002F}, {0.005F, 0.5F}, {1, 4}}};
constexpr float lightest = 0.001F;
constexpr float heaviest = 100;

Routine prepare_one(ir::FunctionId function, const Surroundings& surroundings) {
    Routine routine = lower(function, surroundings);
    tidy_flow(routine);
    remove_dead_steps(routine);
    schedule(routine, surroundings.layout.cpu);
    fuse_tests(routine);
    estimate_frequencies(routine, surroundings.module);
    leave_in_memory(routine);
    coalesce(routine);
    save_across_recursion(routine, function, surroundings.calls);
    tidy_flow(routine);
    estimate_frequencies(routine, surroundings.module);
    return routine;
}

/// A function weighs what the calls to it do, within the limits of its heat.
void weigh(Routines& routines, const Surroundings& surroundings) {
    Table<ir::FunctionId, float> called(routines.size());
    for (auto id = surroundings.calls.bottom_up.rbegin(); id != surroundings.calls.bottom_up.rend(); ++id) {
        const auto [least, most] = entry_weights[static_cast<std::size_t>(surroundings.module.functions[*id].heat)];
        const float entry = std::clamp(called[*id], least, most);
        for (Block& block : routines[*id].blocks) {
            block.weight = std::clamp(block.weight * entry, lightest, heaviest);
            for (const Step& step : block.steps) {
                if (step.action == Action::call) called[step.callee] += block.weight;
            }
        }
    }
}

}  // namespace

Routines prepare(const Surroundings& surroundings) {
    Routines routines(surroundings.module.functions.size());
    for (const ir::FunctionId id : routines.ids()) {
        if (!surroundings.module.functions[id].external) routines[id] = prepare_one(id, surroundings);
    }
    weigh(routines, surroundings);
    return routines;
}

}  // namespace pulo::codegen
