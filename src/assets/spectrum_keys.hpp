// The ZX Spectrum's keyboard. This header needs no library, because the browser's player uses it too.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace pulo::assets {

/// Where a key is wired in the eight half-rows of five keys.
struct SpectrumKey {
    std::size_t half_row = 0;
    std::uint8_t bit = 0;

    /// The byte that selects its half-row at the keyboard's port.
    constexpr std::uint8_t selector() const { return static_cast<std::uint8_t>(~(1U << half_row)); }
};

/// Keys are named by capitals, digits, ' ', '\r' for Enter, '^' for caps shift and '$' for symbol shift.
constexpr std::optional<SpectrumKey> find_spectrum_key(char name) {
    constexpr std::string_view matrix = "^ZXCVASDFGQWERT1234509876POIUY\rLKJH $MNB";
    constexpr std::size_t keys_a_half_row = 5;
    const std::size_t place = matrix.find(name);
    if (place == std::string_view::npos) return std::nullopt;
    return SpectrumKey{place / keys_a_half_row, static_cast<std::uint8_t>(1U << place % keys_a_half_row)};
}

}  // namespace pulo::assets
