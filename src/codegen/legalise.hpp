// Rewrites what these CPUs cannot do in a few instructions.
#pragma once

#include "ir/ir.hpp"

namespace pulo::codegen {

constexpr int most_argument_bytes = 6;

/// Afterwards there is no multiplication or division, every shift is by a constant, and no compiled function takes
/// more than `most_argument_bytes`: the rest travel in globals. Adds the assembly routines that this needs.
void legalise(ir::Module& module);

}  // namespace pulo::codegen
