// Most of a game's state is its map, which seldom changes. So a state is kept as its difference from another.
#pragma once

#include "base/bytes.hpp"

namespace pulo::search {

/// Equal states give equal differences, and different states different ones.
Bytes difference(ByteView base, ByteView state);

void apply_difference(ByteView base, ByteView packed, Bytes& state);

}  // namespace pulo::search
