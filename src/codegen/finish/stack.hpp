// How much stack the finished code can need.
#pragma once

#include "codegen/finish/passes.hpp"

namespace pulo::codegen {

/// An upper bound, in bytes. It leaves out what assembly functions and interrupts push.
int measure_stack(const std::vector<Listing>& listings, const Surroundings& surroundings, const Places& places);

}  // namespace pulo::codegen
