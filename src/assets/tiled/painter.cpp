#include "assets/tiled/painter.hpp"

#include <array>
#include <cmath>

#include "assets/limits.hpp"
#include "assets/paint.hpp"

namespace pulo::assets::tiled {
namespace {

/// Red, green and blue times alpha, and alpha, in 65535ths.
using Deep = std::array<std::uint32_t, 4>;
constexpr std::uint32_t deep_one = 65535;

std::uint32_t deep_times(std::uint32_t first, std::uint32_t second) {
    const std::uint32_t product = first * second;
    return (product + (product >> 16) + 0x8000) >> 16;
}

/// To match Tiled, this rounds as Qt does: a tile's colours are premultiplied in 8 bits, and blended in 16.
Colour over_as_in_qt(Colour below, Colour top, std::uint32_t opacity) {
    const auto premultiplied = [&](std::uint32_t channel) {
        const std::uint32_t product = channel * top.alpha;
        return (product + (product >> 8) + 0x80) >> 8;
    };
    Deep mixed{premultiplied(top.red), premultiplied(top.green), premultiplied(top.blue), top.alpha};
    for (std::uint32_t& channel : mixed) channel = deep_times(channel * 257, opacity * 257);
    const std::uint32_t rest = deep_one - mixed[3];
    const Deep under{below.red, below.green, below.blue, 255};
    for (std::size_t n = 0; n < mixed.size(); ++n) {
        const std::uint32_t held = n == 3 || below.alpha == 255 ? under[n] * below.alpha / 255 * 257
                                                                : under[n] * 257 * (below.alpha * 257U) >> 16;
        mixed[n] += deep_times(held, rest);
    }
    const auto alpha = static_cast<std::uint8_t>((mixed[3] + 128) / 257);
    if (alpha == 0) return {};
    const auto channel = [&](std::size_t n) {
        return low_byte(std::min(std::lrint(mixed[n] * 255.0 / mixed[3]), 255L));
    };
    return {channel(0), channel(1), channel(2), alpha};
}

}  // namespace

Painter::Painter(const Map& map, Gallery& gallery)
    : map_(map), diagnostics_(gallery.diagnostics()), stamper_(map, gallery), extent_(stamper_.extent()) {}

Image Painter::draw(int top, int rows, Target target) {
    if (top == 0) work_ = 0;
    const Rectangle band{extent_.x, extent_.y + top, extent_.width, rows};
    Image image(band.width, band.height);
    for (const Layer& layer : map_.layers) {
        if (!layer.visible || failed()) continue;
        const auto opacity = static_cast<std::uint32_t>(layer.opacity * 256) * 255 >> 8;
        const auto mix = [opacity](Colour below, Colour pixel) {
            return pixel.alpha == 255 && opacity == 255 ? pixel : over_as_in_qt(below, pixel, opacity);
        };
        stamper_.each_stamp(layer, band, [&](const Stamp& stamp) {
            has_zx_art_ = has_zx_art_ || stamp.art->zx;
            has_gb_art_ = has_gb_art_ || stamp.art->gb;
            if (afford(overlap(stamp.area, band), layer))
                paint(image, stamp.art->on(target).image, stamp.area.x - band.x, stamp.area.y - band.y, mix);
        });
    }
    return image;
}

bool Painter::afford(Rectangle drawn, const Layer& layer) {
    constexpr std::int64_t most_work = 8 * most_preview_pixels;
    work_ += std::int64_t{drawn.width} * drawn.height;
    if (work_ > most_work && !is_overworked_) {
        diagnostics_.error(
            layer.span,
            "with the layer '{}' the map lays down more than {} pixels, which is the limit; use fewer or smaller tiles",
            layer.name, most_work);
        is_overworked_ = true;
    }
    return !is_overworked_;
}

}  // namespace pulo::assets::tiled
