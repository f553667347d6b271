#pragma once

#include <cstdint>
#include <string_view>

namespace pulo::assets::aseprite {

/// Reads little-endian numbers. Past the end it gives zeros, and remembers that it did.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    bool overran() const { return overran_; }
    std::string_view rest() const { return rest_; }

    std::string_view take(std::size_t count) {
        overran_ = overran_ || count > rest_.size();
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }
    std::uint32_t number(std::size_t bytes) {
        std::uint32_t value = 0;
        int shift = 0;
        for (const char c : take(bytes)) {
            value |= std::uint32_t{static_cast<std::uint8_t>(c)} << shift;
            shift += 8;
        }
        return value;
    }
    std::uint8_t byte() { return static_cast<std::uint8_t>(number(1)); }
    std::uint16_t word() { return static_cast<std::uint16_t>(number(2)); }
    std::int16_t signed_word() { return static_cast<std::int16_t>(word()); }
    std::uint32_t long_word() { return number(4); }
    std::string_view text() { return take(word()); }

private:
    std::string_view rest_;
    bool overran_ = false;
};

}  // namespace pulo::assets::aseprite
