// Packs sections into regions.
//
// Those with fixed addresses go first, then those with constraints, each as low as it can. The free ones then fill
// every gap, largest first, and keep their order within it so that jumps between neighbours stay short. Large blank
// sections wait until all else is placed, which keeps them off the tape.
#pragma once

#include <vector>

#include "asm/linker.hpp"

namespace pulo::assembly {

struct Measure {
    std::int32_t size = 0;
    std::int32_t alignment = 1;  ///< that the section or any `align` in it asks for
    bool blank = true;           ///< all zeros
};

/// What is left of a region.
struct Room {
    std::int32_t free = 0;
    std::int32_t largest_gap = 0;
};

struct Placement {
    std::vector<Placed> placed;
    std::vector<std::size_t> homeless;  ///< sections that found no room; their addresses are past the end of memory
    std::vector<Room> rooms;            ///< one for each region
};

Placement place(const std::vector<Section>& sections, const std::vector<Measure>& measures,
                const std::vector<Region>& regions);

bool takes(const Region& region, SectionKind kind);

}  // namespace pulo::assembly
