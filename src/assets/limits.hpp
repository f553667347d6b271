// The sizes past which a picture or map is refused, before it is unpacked. docs/art.md lists them.
#pragma once

#include <cstdint>

#include "base/files.hpp"

namespace pulo::assets {

inline constexpr std::int64_t longest_picture_side = 32768;
inline constexpr std::int64_t most_picture_pixels = std::int64_t{4096} * 4096;

/// Nothing, or why a picture of this size is refused.
Result<void> check_picture_size(std::int64_t width, std::int64_t height);

}  // namespace pulo::assets
