#pragma once

#include <cstdint>
#include <span>

namespace pulo::support {

/// What RAM may hold at power-on. The same seed gives the same bytes.
inline void fill_with_junk(std::span<std::uint8_t> memory, std::uint32_t seed) {
    for (std::uint8_t& byte : memory) {
        seed = seed * 1664525 + 1013904223;
        byte = static_cast<std::uint8_t>(seed >> 24);
    }
}

}  // namespace pulo::support
