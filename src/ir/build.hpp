// The small steps from which functions are built.
#pragma once

#include "ir/ir.hpp"

namespace pulo::ir {

/// A new constant. Equal constants need not be the same value.
ValueId constant(Function& function, Type type, std::uint16_t number);

/// Adds an instruction to the end of a block.
ValueId append(Function& function, BlockId block, Instruction instruction);

/// Makes `to` the next successor of `from`. The caller gives `to`'s phis their operands.
void add_edge(Function& function, BlockId from, BlockId to);

}  // namespace pulo::ir
