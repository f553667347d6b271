#include "assets/unpack.hpp"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <cstdint>

namespace pulo::assets {
namespace {

constexpr std::int8_t not_a_digit = -1;
constexpr std::int8_t skipped = -2;

constexpr std::array<std::int8_t, 256> base64_digits = [] {
    std::array<std::int8_t, 256> digits{};
    digits.fill(not_a_digit);
    std::int8_t value = 0;
    for (const char c : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")) {
        digits[static_cast<std::uint8_t>(c)] = value++;
    }
    for (const char c : std::string_view(" \t\r\n=")) digits[static_cast<std::uint8_t>(c)] = skipped;
    return digits;
}();

}  // namespace

std::optional<std::string> decode_base64(std::string_view text) {
    std::string bytes;
    bytes.reserve(text.size() / 4 * 3);
    std::uint32_t bits = 0;
    int held = 0;
    for (const char c : text) {
        const std::int8_t digit = base64_digits[static_cast<std::uint8_t>(c)];
        if (digit == not_a_digit) return std::nullopt;
        if (digit == skipped) continue;
        bits = bits << 6 | static_cast<std::uint32_t>(digit);
        held += 6;
        if (held < 8) continue;
        held -= 8;
        bytes += static_cast<char>(bits >> held);
    }
    return bytes;
}

std::optional<std::string> unpack_zlib_or_gzip(std::string_view packed, std::size_t size) {
    constexpr int either_header = 32;
    std::string bytes(size, '\0');
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                    .avail_in = static_cast<uInt>(packed.size()),
                    .next_out = reinterpret_cast<Bytef*>(bytes.data()),
                    .avail_out = static_cast<uInt>(size)};
    if (inflateInit2(&stream, MAX_WBITS + either_header) != Z_OK) return std::nullopt;
    const bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
    inflateEnd(&stream);
    if (!whole) return std::nullopt;
    return bytes;
}

std::optional<std::string> unpack_zstd(std::string_view packed, std::size_t size) {
    std::string bytes(size, '\0');
    if (ZSTD_decompress(bytes.data(), size, packed.data(), packed.size()) != size) return std::nullopt;
    return bytes;
}

}  // namespace pulo::assets
