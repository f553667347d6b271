// Why a program does not fit, in words for its author.
#pragma once

#include <string>
#include <vector>

#include "asm/placement.hpp"

namespace pulo::assembly {

/// One message for each memory in which some section found no room.
std::vector<std::string> explain_shortage(const std::vector<Section>& sections, const std::vector<Region>& regions,
                                          const Placement& placement);

}  // namespace pulo::assembly
