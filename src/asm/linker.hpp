// Gives every section an address and every instruction its bytes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <vector>

#include "asm/program.hpp"
#include "base/bytes.hpp"
#include "base/diagnostics.hpp"

namespace pulo::assembly {

/// A stretch of memory that sections may fill, from its start. For a region called "ram", the linker defines
/// `ram_start`, `ram_blank` (from where on it holds only zeros) and `ram_end` (just past its last section).
struct Region {
    std::string name;
    std::string memory;  ///< as users know it: "cartridge", "memory". Reports add up the regions that share this.
    std::int32_t begin = 0;
    std::int32_t end = 0;  ///< just past it
    std::vector<SectionKind> kinds;
    bool loaded = true;  ///< the cartridge or tape fills it; if not, its sections must be all zeros
};

struct Placed {
    std::int32_t address = 0;
    std::int32_t size = 0;
    std::optional<std::size_t> region;  ///< none at a fixed address outside them all
};

struct Extent {
    std::int32_t blank = 0;  ///< the values of NAME_blank and NAME_end
    std::int32_t end = 0;
};

struct Linked {
    Program program;  ///< with `jump` and `loop` replaced by what they became
    std::vector<Region> regions;
    std::vector<Extent> extents;  ///< one for each region
    std::vector<Placed> placed;   ///< one for each section
    Table<SymbolId, std::int32_t> values;
    Bytes memory;  ///< all 65,536 bytes; zero where nothing lies

    std::optional<std::uint16_t> address_of(std::string_view global) const;
};

enum class Failure : std::uint8_t { mistake, too_big };

/// What was made, or else the kind of failure that has been reported.
template <class Made>
using Attempt = tl::expected<Made, Failure>;

/// A section goes to the first region that takes its kind and has room. Unless the program fits, reports the bytes
/// over and the largest parts at `game`.
Attempt<Linked> link(Program program, std::vector<Region> regions, Span game, Diagnostics& diagnostics);

}  // namespace pulo::assembly
