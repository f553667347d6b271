// The globals and frames as sections, and the routine that gives variables their starting values.
#pragma once

#include "codegen/data/layout.hpp"

namespace pulo::codegen {

/// The slots of all functions. A function's slots lie above those of everything it calls.
struct Frames {
    int near_size = 0;  ///< these follow the near variables
    int far_size = 0;
};

/// Unless `stack_bytes` is 0, `initialise` moves to a new stack of that size.
void add_data(const ir::Module& module, const Layout& layout, const Frames& frames, int stack_bytes,
              assembly::Program& program);

}  // namespace pulo::codegen
