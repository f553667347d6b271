// Takes the functions from steps to instructions, one at a time, and shares out the work and the slots among them.
#pragma once

#include <map>

#include "codegen/data/sections.hpp"
#include "codegen/finish/passes.hpp"
#include "codegen/select/planner.hpp"
#include "codegen/steps/passes.hpp"

namespace pulo::codegen {

class Compiler {
public:
    /// `conventions` are those of `surroundings`. `effort` is in percent.
    Compiler(const Surroundings& surroundings, Conventions& conventions, const Routines& routines, int effort);

    /// Callees must come first. Settles the function's convention.
    Listing compile(ir::FunctionId id, const Places& places);

    const Frames& frames() const { return frames_; }

private:
    float share_of_work(const Routine& routine);
    Plan plan(const Task& task, float work);
    Plan plan_frugally(Task& task, float work, float cost_of_saving);
    Frames first_slots(ir::FunctionId id);
    void settle_convention(ir::FunctionId id, const Plan& plan, const Task& task);

    const Surroundings& around_;
    Conventions& conventions_;
    const Routines& routines_;
    Prices prices_;
    int effort_;
    Table<ir::FunctionId, float> costs_of_saving_;  ///< of a push and a pop round every call of the function
    float work_left_ = 0;
    float claims_left_ = 0;
    Frames frames_;
    std::map<std::uint32_t, Frames> frames_below_;  ///< for each component of the call graph, with all that it calls
};

}  // namespace pulo::codegen
