// What instructions do to globals.
#pragma once

#include <span>

#include "opt/passes.hpp"

namespace pulo::opt {

bool may_read(const Instruction& instruction, GlobalId global, const Context& context);
bool may_write(const Instruction& instruction, GlobalId global, const Context& context);
/// Whether it matters even if its result does not.
bool has_effect(const Instruction& instruction, const Context& context);

/// What may change while these blocks go round as a loop. That includes all that an interrupt can reach.
IdSet<GlobalId> written_in(const Function& function, std::span<const BlockId> blocks, const Context& context);

}  // namespace pulo::opt
