// Finds the counters that are better kept as addresses.
//
// A counter that mostly indexes one row can have that row's address added once, before its loop, and not at each
// access. A counter here is a web of phis, and of the sums that lead from one to the next.
#pragma once

#include "codegen/data/layout.hpp"
#include "ir/flow.hpp"

namespace pulo::codegen {

/// For each value, the row whose address it is to carry, if any. Of a row within a page, that is just the low byte.
using Biases = Table<ir::ValueId, const Row*>;

Biases choose_biases(const ir::Function& function, const ir::Dominators& dominators, const Layout& layout);

/// What must be added to an index to reach the element that lies `offset` after it.
Word bias_of(const Layout& layout, const Row& row, int offset);

/// Whether an index of this type becomes an address in the row just by adding.
bool can_bias(const Row& row, ir::Type type);

}  // namespace pulo::codegen
