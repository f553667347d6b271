// Counts from one sum to the next, where the optimiser has each sum start from the same value.
#pragma once

#include "ir/ir.hpp"

namespace pulo::codegen {

/// Rewrites `x + 2` as `(x + 1) + 1` where that was worked out just before, so that `inc` does it, or where nothing
/// but such sums keeps `x` alive.
void chain_offsets(ir::Function& function);

}  // namespace pulo::codegen
