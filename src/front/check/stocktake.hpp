#pragma once

#include "front/model/program.hpp"

namespace pulo::front {

/// What the packers need to know, once every setting has been worked out.
Catalogue take_stock(Program& program);

}  // namespace pulo::front
