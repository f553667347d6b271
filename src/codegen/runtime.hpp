// The assembly routines behind multiplication, division and shifts by a variable. They suit both CPUs.
#pragma once

#include "ir/ir.hpp"

namespace pulo::codegen {

/// The assembly function that does `op` on two operands, of which the first has this type.
ir::Function runtime_function(ir::Op op, ir::Type type);

}  // namespace pulo::codegen
