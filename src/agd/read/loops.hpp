#pragma once

#include "agd/game.hpp"
#include "base/diagnostics.hpp"

namespace pulo::agd {

/// Turns each `repeat_start` and its `repeat_end` into a `repeat`. Where they stand in different blocks, it wraps
/// them in a `crossed_loop`, which is then the innermost loop round both.
void form_loops(Script& script, Diagnostics& diagnostics);

/// Whether the statement is, or holds, this end of this loop.
bool holds(const Statement& statement, Statement::Kind end, int loop);
bool holds(const Script& script, Statement::Kind end, int loop);

}  // namespace pulo::agd
