// The encodings and compressions inside Aseprite's and Tiled's files.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pulo::assets {

/// Blank space is skipped.
std::optional<std::string> decode_base64(std::string_view text);

// These give nothing unless the data is sound and unpacks to exactly `size` bytes, and never unpack more.
std::optional<std::string> unpack_zlib_or_gzip(std::string_view packed, std::size_t size);
std::optional<std::string> unpack_zstd(std::string_view packed, std::size_t size);

}  // namespace pulo::assets
