#pragma once

#include "front/model/program.hpp"

namespace pulo::front {

/// Reports functions that may end without their result, loops that can neither end nor let time pass, and cycles of
/// calls with no declared depth. Drops a declared depth where there is no cycle.
void check_flow(Program& program);

}  // namespace pulo::front
