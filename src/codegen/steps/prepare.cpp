// Runs the passes over every function, and weighs the functions against each other.

#include <algorithm>
#include <cmath>

#include "codegen/steps/passes.hpp"

namespace pulo::codegen {
namespace {

constexpr float lightest = 0.001F;
constexpr float heaviest = 50;
constexpr float hot_weight = 0.7F;     // the least for the entry of a hot function
constexpr float cold_entries = 0.02F;  // for each time that `main` is entered
constexpr float thrift = 0.03F;        // how much speed counts in a program that would not fit otherwise
// The powers to which frequencies are raised.
constexpr float trust_in_loops = 0.9F;
constexpr float trust_in_calls = 0.75F;

Routine prepare_one(ir::FunctionId function, const Surroundings& surroundings) {
    Routine routine = lower(function, surroundings);
    tidy_flow(routine);
    remove_dead_steps(routine);
    schedule(routine);
    interleave_halves(routine, surroundings.layout.cpu);
    fuse_tests(routine);
    estimate_frequencies(routine, surroundings.module);
    leave_in_memory(routine);
    coalesce(routine);
    save_across_recursion(routine, function, surroundings.calls);
    tidy_flow(routine);
    cut_long_blocks(routine);
    estimate_frequencies(routine, surroundings.module);
    return routine;
}

/// Multiplies each block's frequency by its function's. What a cold function calls is called rarely.
void follow_calls(Routines& routines, const Surroundings& surroundings) {
    Table<ir::FunctionId, float> called(routines.size());
    for (auto id = surroundings.calls.bottom_up.rbegin(); id != surroundings.calls.bottom_up.rend(); ++id) {
        const bool is_cold = surroundings.module.functions[*id].heat == ir::Heat::cold;
        const float entry = is_cold ? cold_entries : called[*id] > 0 ? std::min(called[*id], 1e5F) : 1;
        for (Block& block : routines[*id].blocks) {
            block.weight = std::min(block.weight * entry, 1e9F);
            for (const Step& step : block.steps) {
                if (step.action == Action::call) called[step.callee] += block.weight;
            }
        }
    }
}

/// Where the function waits for time to pass, or else its entry.
const Block& once_a_tick(const std::vector<Block>& blocks) {
    const auto waits = [](const Step& step) { return step.action == Action::call && step.effects->waits; };
    const auto found =
        std::ranges::find_if(blocks, [&](const Block& block) { return std::ranges::any_of(block.steps, waits); });
    return found == blocks.end() || found->weight < blocks[0].weight ? blocks[0] : *found;
}

/// A hot function has a floor, and so has whatever it calls that is not cold.
void rescale(Routines& routines, float factor, const Surroundings& surroundings) {
    Table<ir::FunctionId, float> floors(routines.size());
    for (auto id = surroundings.calls.bottom_up.rbegin(); id != surroundings.calls.bottom_up.rend(); ++id) {
        std::vector<Block>& blocks = routines[*id].blocks;
        if (blocks.empty()) continue;
        const ir::Heat heat = surroundings.module.functions[*id].heat;
        const float floor = heat == ir::Heat::cold ? 0
                                                   : std::max(heat == ir::Heat::hot ? hot_weight : 0,
                                                              std::min(floors[*id], 2 * hot_weight));
        const float raised = floor / once_a_tick(blocks).weight;
        for (Block& block : blocks) {
            for (const Step& step : block.steps) {
                if (step.action == Action::call) floors[step.callee] += block.weight * raised;
            }
            const float weight = block.weight * std::max(factor, raised);
            block.weight = std::clamp(weight * (surroundings.is_short_of_room ? thrift : 1), lightest, heaviest);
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
        const float entry = blocks.empty() ? 1 : std::pow(blocks[0].weight, trust_in_calls - trust_in_loops);
        for (Block& block : blocks) {
            block.weight = std::pow(block.weight, trust_in_loops) * entry;
            if (surroundings.module.functions[id].heat == ir::Heat::cold) continue;
            total += block.weight * static_cast<float>(block.steps.size());
            steps += static_cast<float>(block.steps.size());
        }
    }
    // In a large program most of the time goes to a few hot functions and to the drivers.
    const float mean = 0.15F + 200 / (300 + steps);
    rescale(routines, mean * steps / total, surroundings);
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
