// The sizes past which a program is refused, since compiling it would take too long or overflow a field.
#pragma once

#include "base/diagnostics.hpp"
#include "ir/ir.hpp"

namespace pulo::codegen {

/// Reports each limit that the module breaks.
bool is_within_limits(const ir::Module& module, Diagnostics& diagnostics);

}  // namespace pulo::codegen
