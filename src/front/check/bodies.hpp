#pragma once

#include "front/model/program.hpp"

namespace pulo::front {

/// Checks every declaration and every body, used or not, and writes the bodies that are the compiler's to write.
void check_bodies(Program& program);

}  // namespace pulo::front
