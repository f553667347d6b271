// Instructions and registers for a whole function.
#pragma once

#include "codegen/code.hpp"
#include "codegen/select/state.hpp"

namespace pulo::codegen {

struct Plan {
    Code code;
    State entry;  ///< where it wants its parameters
    float cost = 0;
    std::size_t work = 0;
};

/// Goes on improving the code until it has done about `work`, counted in ops tried, or has stopped gaining.
/// If the task's convention has parameters already, it keeps to them.
Plan plan_function(const Task& task, std::size_t work);

}  // namespace pulo::codegen
