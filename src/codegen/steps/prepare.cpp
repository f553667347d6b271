// Runs the passes over every function, and weighs the functions and the data against each other.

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
    leave_in_memory(routine);
    estimate_frequencies(routine, surroundings.module);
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

class TrafficCount {
public:
    TrafficCount(const Routine& routine, Traffic& traffic) : routine_(routine), traffic_(traffic) {}

    void run() {
        std::vector<std::optional<Part>> last(routine_.blocks.size());
        for (std::size_t at = 0; at < routine_.blocks.size(); ++at) {
            const Block& block = routine_.blocks[at];
            worth_ = 1 + 4 * block.weight;
            previous_ = at == 0 ? std::nullopt : last[block.predecessors[0]];
            for (const Step& step : block.steps) {
                for_each_operand(step, [&](Byte operand) { count(operand); });
                if (step.action == Action::call) previous_.reset();
            }
            last[at] = previous_;
        }
    }

private:
    void count(Byte operand) {
        if (!operand.is_cell()) return;
        const Cell& cell = routine_.cell(operand);
        count(cell.address.low);
        count(cell.address.high);
        if (!cell.global) return;
        const Part part{*cell.global, cell.part};
        if (cell.address.is_constant()) {
            traffic_.direct[part] += worth_;
            return;
        }
        traffic_.indexed[part] += 3 * worth_;
        if (previous_ && previous_ != part) traffic_.steps_between[{*previous_, part}] += worth_;
        previous_ = part;
    }

    const Routine& routine_;
    Traffic& traffic_;
    float worth_ = 0;  ///< of saving a byte and four cycles here
    std::optional<Part> previous_;
};

}  // namespace

Routines prepare(const Surroundings& surroundings) {
    Routines routines(surroundings.module.functions.size());
    for (const ir::FunctionId id : routines.ids()) {
        if (!surroundings.module.functions[id].external) routines[id] = prepare_one(id, surroundings);
    }
    weigh(routines, surroundings);
    return routines;
}

Traffic measure_traffic(const Routines& routines) {
    Traffic traffic;
    for (const Routine& routine : routines) TrafficCount(routine, traffic).run();
    return traffic;
}

}  // namespace pulo::codegen
