// The passes that make a freshly lowered routine ready for the search, in the order in which `prepare` runs them.
#pragma once

#include "codegen/steps/lower.hpp"

namespace pulo::codegen {

/// Drops unreachable blocks and those that only jump, joins straight runs, and sorts the rest in reverse postorder.
void tidy_flow(Routine& routine);

/// Drops the steps and results that nothing needs.
void remove_dead_steps(Routine& routine);

/// Moves each step next to the one that uses it, so that values pass through A.
void schedule(Routine& routine);

/// Moves loads and stores in between the halves of word arithmetic.
void interleave_halves(Routine& routine, assembly::Cpu cpu);

/// Uses an answer straight from the flags, where it was made a byte only to be tested again.
void fuse_tests(Routine& routine);

/// Replaces a variable with the cell that it was loaded from or stored to, if that holds it for as long as it lives.
void leave_in_memory(Routine& routine);

/// Gives one name to the two sides of a copy, unless both are needed at once, and one name to equal cells.
void coalesce(Routine& routine);

/// Saves what is alive across each call that can come back into the function.
void save_across_recursion(Routine& routine, ir::FunctionId function, const ir::CallGraph& calls);

/// Cuts very long blocks into several, since the search holds all its paths through one block at once.
void cut_long_blocks(Routine& routine);

/// Guesses the odds of each branch, and sets the blocks' weights to how often they run for each call.
void estimate_frequencies(Routine& routine, const ir::Module& module);

using Routines = Table<ir::FunctionId, Routine>;

/// Lowers every function and runs the passes. The weights then allow for how hot each function is.
Routines prepare(const Surroundings& surroundings);

Traffic measure_traffic(const Routines& routines, const Layout& sketch);

}  // namespace pulo::codegen
