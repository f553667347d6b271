// Finds the accesses that IX can do. See `Layout::focus`.
#pragma once

#include "ir/calls.hpp"
#include "ir/flow.hpp"

namespace pulo::codegen {

/// The loads and stores whose index is sure to equal what `focus` holds at that moment.
ir::IdSet<ir::ValueId> find_focused(const ir::Function& function, const ir::Dominators& dominators, ir::GlobalId focus,
                                    const ir::ModuleEffects& effects);

}  // namespace pulo::codegen
