// Whether a program can fit, and why it does not, in words for its author.
#pragma once

#include <string>
#include <vector>

#include "asm/placement.hpp"

namespace pulo::assembly {

/// Of the sections with no fixed address, with every jump in its short form.
Sizes sizes_of(const Program& program);

/// Whether the regions have bytes enough, if sections could be cut anywhere.
bool could_hold(const std::vector<Region>& regions, const Sizes& sizes);

/// One message for each memory in which some section found no room.
std::vector<std::string> explain_shortage(const std::vector<Section>& sections, const std::vector<Region>& regions,
                                          const Placement& placement);

}  // namespace pulo::assembly
