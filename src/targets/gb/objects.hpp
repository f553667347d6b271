// Cuts a frame into the console's 8x16 sprites.
#pragma once

#include "targets/gb/look.hpp"

namespace pulo::targets::gb {

/// As few as it finds. A part with four to six colours takes two, one over the other; more are reported.
std::vector<Object> cut_into_objects(const assets::Image& frame, const assets::Origin& origin,
                                     Diagnostics& diagnostics);

}  // namespace pulo::targets::gb
