// From one function's IR to steps on bytes.
#pragma once

#include "codegen/convention.hpp"
#include "codegen/data/layout.hpp"
#include "codegen/steps/routine.hpp"

namespace pulo::codegen {

/// What is known of the whole program while its functions are compiled.
struct Surroundings {
    const ir::Module& module;
    const ir::CallGraph& calls;
    const ir::ModuleEffects& effects;
    const Layout& layout;
    const Conventions& conventions;
    bool is_short_of_room = false;
};

/// Assumes a legalised module. Each load is a copy from a cell of its own, and much of the result is dead.
Routine lower(ir::FunctionId function, const Surroundings& surroundings);

}  // namespace pulo::codegen
