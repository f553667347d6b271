// The sizes past which a program is refused, since compiling it would take too long or overflow a field, and
// a guess at whether it will fit.
#pragma once

#include "asm/program.hpp"
#include "base/diagnostics.hpp"
#include "ir/ir.hpp"

namespace pulo::codegen {

/// Reports each limit that the module breaks.
bool is_within_limits(const ir::Module& module, Diagnostics& diagnostics);

/// A rough guess, made at once, at the bytes that the module will take.
assembly::Sizes guess_sizes(const ir::Module& module);

}  // namespace pulo::codegen
