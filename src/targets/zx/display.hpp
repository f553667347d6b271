// The Spectrum's screen: where its bytes lie, and which colours it has.
#pragma once

#include <cstdint>

namespace pulo::targets::zx {

inline constexpr int screen_width = 256;
inline constexpr int screen_height = 192;
inline constexpr std::uint16_t screen_start = 0x4000;
inline constexpr std::uint16_t attributes_start = 0x5800;
inline constexpr std::uint16_t screen_end = 0x5B00;

}  // namespace pulo::targets::zx
