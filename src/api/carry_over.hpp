// Live reload: moving a play into an edited version of its game.
#pragma once

#include "api/compiled_game.hpp"
#include "runtime/session.hpp"

namespace pulo::api {

/// Runs `to`, which has just started, to its first tick, and gives it the variables of `from` by name.
///
/// Kinds, members and enum values keep their names, whatever their new numbers, and texts keep their words. A variable
/// that still had its starting value takes the edited one. If `from` has not reached its first tick, `to` starts
/// afresh.
void carry_over(const CompiledGame& old_game, const runtime::Session& from, const CompiledGame& new_game,
                runtime::Session& to);

}  // namespace pulo::api
