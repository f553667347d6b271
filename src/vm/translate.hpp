// From IR to the VM's bytecode.
#pragma once

#include <optional>

#include "base/diagnostics.hpp"
#include "ir/ir.hpp"
#include "vm/program.hpp"

namespace pulo::vm {

/// The module need not be optimised. Gives nothing, and says why, if it is too big for the VM or uses assembly.
std::optional<Program> translate(ir::Module module, Diagnostics& diagnostics);

}  // namespace pulo::vm
