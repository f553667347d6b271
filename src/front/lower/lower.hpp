// Turns checked code, which must have no errors, into IR. Only what the exported functions can reach is lowered.
#pragma once

#include "front/model/program.hpp"

namespace pulo::front {

void lower_program(Program& program, Compiled& compiled);

}  // namespace pulo::front
