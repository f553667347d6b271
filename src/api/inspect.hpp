#pragma once

#include "api/variables.hpp"
#include "pulo/inspection.hpp"
#include "runtime/session.hpp"

namespace pulo::api {

/// Reads the engine's, or `lib/classic`'s, variables by name. Whatever a game lacks is left out.
Inspection inspect(const Variables& variables, const runtime::Session& session);

}  // namespace pulo::api
