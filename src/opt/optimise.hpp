// The optimiser: whole-program passes from IR to IR.
#pragma once

#include "base/target.hpp"
#include "ir/ir.hpp"

namespace pulo::opt {

enum class Level {
    /// Quick, for the VM. Every variable stays, with its width, and is up to date at each wait.
    light,
    /// Small and fast on an 8-bit CPU. Globals that are neither observed nor exposed may shrink or go.
    full,
};

constexpr Level level_for(Target target) { return target == Target::host ? Level::light : Level::full; }

/// Afterwards every function is compact (`ir::compact`) and reachable. Ids of functions and globals change.
void optimise(ir::Module& module, Level level);

inline void optimise(ir::Module& module, Target target) { optimise(module, level_for(target)); }

}  // namespace pulo::opt
