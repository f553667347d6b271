// Runs the passes over every function, and weighs the functions against each other.

#include <algorithm>
#include <cmath>

#include "codegen/steps/passes.hpp"

namespace pulo::codegen {
namespace {

constexpr float lightest = 0.001F;
constexpr float heaviest = 50;
static float knob(const char* name, float usual) {
    return getenv(name) ? static_cast<float>(atof(getenv(name))) : usual;
}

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

/// Multiplies each block's frequency by its function's. What a cold function calls is called rarely.
void follow_calls(Routines& routines, const Surroundings& surroundings) {
    Table<ir::FunctionId, float> called(routines.size());
    for (auto id = surroundings.calls.bottom_up.rbegin(); id != surroundings.calls.bottom_up.rend(); ++id) {
        const bool is_cold = surroundings.module.functions[*id].heat == ir::Heat::cold;
        const float entry = is_cold ? knob("COLD", 0.02F) : called[*id] > 0 ? std::min(called[*id], 1e5F) : 1;
        for (Block& block : routines[*id].blocks) {
            block.weight = std::min(block.weight * entry, 1e9F);
            for (const Step& step : block.steps) {
                if (step.action == Action::call) called[step.callee] += block.weight;
            }
        }
    }
}

/// Turns frequencies into weights. A percent of the time is worth about a percent of the bytes, which fixes the mean
/// weight of a step. Guesses that pile up through many loops and calls are trusted less.
void weigh(Routines& routines, const Surroundings& surroundings) {
    follow_calls(routines, surroundings);
    float total = 1e-6F;
    float steps = 0;
    for (const ir::FunctionId id : routines.ids()) {
        std::vector<Block>& blocks = routines[id].blocks;
        const float entry = blocks.empty() ? 1 : std::pow(blocks[0].weight, knob("TRUST", 0.75F) - knob("LOCAL", 0.9F));
        for (Block& block : blocks) {
            block.weight = std::pow(block.weight, knob("LOCAL", 0.9F)) * entry;
            if (surroundings.module.functions[id].heat == ir::Heat::cold) continue;
            total += block.weight * static_cast<float>(block.steps.size());
            steps += static_cast<float>(block.steps.size());
        }
    }
    // In a large program most of the time goes to a few hot functions and to the drivers.
    const float mean = knob("MEAN", 0.1F) + 200 / (300 + steps);
    for (const ir::FunctionId id : routines.ids()) {
        std::vector<Block>& blocks = routines[id].blocks;
        float scale = mean * steps / total;
        if (!blocks.empty() && surroundings.module.functions[id].heat == ir::Heat::hot)
            scale = std::max(scale, knob("HOT", 0.5F) / blocks[0].weight);
        for (Block& block : blocks) block.weight = std::clamp(block.weight * scale, lightest, heaviest);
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
