#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace pulo {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

constexpr std::uint8_t low_byte(std::int64_t value) { return static_cast<std::uint8_t>(value); }
constexpr std::uint8_t high_byte(std::int64_t value) { return static_cast<std::uint8_t>(value >> 8); }
constexpr std::uint16_t low_word(std::int64_t value) { return static_cast<std::uint16_t>(value); }

inline ByteView as_bytes(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}
inline std::string_view as_text(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

}  // namespace pulo
