// The assembly routines behind multiplication, division and shifts by a variable. They suit both CPUs.
#pragma once

#include "ir/ir.hpp"

namespace pulo::codegen {

/// The assembly function that does `op` on operands of these types. A word may go with a byte.
/// `known` is the second operand, if that is a constant.
ir::Function runtime_for(ir::Op op, ir::Type type, ir::Type second, std::optional<std::uint16_t> known);

}  // namespace pulo::codegen
