// The range of every value in the program.
#pragma once

#include <vector>

#include "opt/guards.hpp"

namespace pulo::opt {

struct FunctionRanges {
    Guards guards;
    Table<ValueId, Range> values;  ///< empty for what never runs
    IdSet<BlockId> reached;

    Range at(ValueId value, Place place) const { return guards.range_at(value, place, values); }
};

/// Whether a block's branch or select can take an edge, given the range of its operand.
bool can_take(const Function& function, BlockId block, std::size_t edge, const Range& key);

/// Indexed by function.
std::vector<FunctionRanges> find_ranges(const Context& context);

}  // namespace pulo::opt
