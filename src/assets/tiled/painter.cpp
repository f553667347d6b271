#include "assets/tiled/painter.hpp"

#include <cmath>

#include "assets/limits.hpp"
#include "assets/paint.hpp"
#include "assets/tiled/mixing.hpp"

namespace pulo::assets::tiled {
namespace {

/// The map's places, and more for layers that are shifted, seen or not.
Rectangle extent_of(const Map& map) {
    const Rectangle area = map.in_pixels(map.places);
    Rectangle extent = area;
    const auto down = [](double value) { return static_cast<int>(std::floor(value)); };
    for (const Layer& layer : map.layers) {
        extent =
            united(extent, {area.x + down(layer.offset_x), area.y + down(layer.offset_y), area.width, area.height});
        extent =
            united(extent, {area.x - down(-layer.offset_x), area.y - down(-layer.offset_y), area.width, area.height});
    }
    return extent;
}

}  // namespace

Painter::Painter(const Map& map, Gallery& gallery)
    : map_(map), diagnostics_(gallery.diagnostics()), stamper_(map, gallery), extent_(extent_of(map)) {}

Image Painter::draw(int top, int rows, Target target) {
    if (top == 0) work_ = 0;
    const Rectangle band{extent_.x, extent_.y + top, extent_.width, rows};
    Image image(band.width, band.height);
    for (const Layer& layer : map_.layers) {
        if (!layer.visible || failed()) continue;
        const std::uint8_t opacity = opacity_byte(layer.opacity);
        const auto mix = [opacity](Colour below, Colour pixel) {
            return pixel.alpha == 255 && opacity == 255 ? pixel : mixed(below, pixel, opacity);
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
    work_ += std::max(drawn.width * drawn.height, cell_size * cell_size);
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
