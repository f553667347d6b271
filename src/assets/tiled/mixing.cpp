#include "assets/tiled/mixing.hpp"

#include <array>

#include "base/bytes.hpp"

namespace pulo::assets::tiled {
namespace {

/// Red, green and blue times alpha, and then alpha, in 65535ths.
using Deep = std::array<std::uint32_t, 4>;
constexpr std::uint32_t deep_one = 65535;
constexpr std::uint32_t deep_step = deep_one / 255;

/// The product of two fractions of `Bits` bits.
template <int Bits>
std::uint32_t product(std::uint32_t first, std::uint32_t second) {
    const std::uint32_t whole = first * second;
    return (whole + (whole >> Bits) + (1U << (Bits - 1))) >> Bits;
}

/// A tile's colours are premultiplied while they have 8 bits.
Deep deep_source(Colour colour, std::uint8_t opacity) {
    Deep deep{product<8>(colour.red, colour.alpha), product<8>(colour.green, colour.alpha),
              product<8>(colour.blue, colour.alpha), colour.alpha};
    for (std::uint32_t& channel : deep) channel = product<16>(channel * deep_step, opacity * deep_step);
    return deep;
}

Deep deep_target(Colour colour) {
    const std::uint32_t alpha = colour.alpha * deep_step;
    const auto channel = [&](std::uint32_t value) {
        const std::uint32_t high = value * deep_step * alpha >> 16;
        return alpha == deep_one ? value * deep_step : high + (high >> 15);
    };
    return {channel(colour.red), channel(colour.green), channel(colour.blue), alpha};
}

}  // namespace

/// Tiled multiplies as if the pixel lay on white, and then restores its alpha.
Colour tinted(Colour pixel, Colour tint) {
    const auto channel = [&](std::uint32_t own, std::uint32_t by) {
        return low_byte(product<8>(by, product<8>(own, pixel.alpha) + 255 - pixel.alpha));
    };
    const std::uint8_t alpha = low_byte(product<8>(pixel.alpha, tint.alpha));
    if (alpha == 0) return {};
    return {channel(pixel.red, tint.red), channel(pixel.green, tint.green), channel(pixel.blue, tint.blue), alpha};
}

std::uint8_t opacity_byte(double opacity) { return high_byte(static_cast<std::int64_t>(opacity * 256) * 255); }

Colour mixed(Colour below, Colour top, std::uint8_t opacity) {
    Deep sum = deep_source(top, opacity);
    const Deep under = deep_target(below);
    const std::uint32_t rest = deep_one - sum.back();
    for (std::size_t n = 0; n < sum.size(); ++n) sum[n] += product<16>(under[n], rest);
    const std::uint32_t alpha = sum.back();
    if (alpha <= deep_step / 2) return {};
    const auto channel = [&](std::size_t n) {
        return low_byte(std::min((sum[n] * 255 + (alpha - 1) / 2) / alpha, 255U));
    };
    return {channel(0), channel(1), channel(2), low_byte((alpha + deep_step / 2) / deep_step)};
}

}  // namespace pulo::assets::tiled
