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

bool Painter::prepare(int band_height) {
    constexpr std::int64_t most_work = 8 * most_preview_pixels;
    constexpr int least_work = cell_size * cell_size;  // for a stamp, however little of it shows
    constexpr int work_of_looking = 8;                 // at a place
    std::int64_t work = 0;
    for (const Layer& layer : map_.layers) {
        for (int top = 0; top < height() && layer.visible && work <= most_work; top += band_height) {
            const Rectangle band{extent_.x, extent_.y + top, extent_.width, band_height};
            const Rectangle places = stamper_.places_near(layer, band);
            work += std::int64_t{places.width} * places.height * work_of_looking;
            stamper_.each_stamp(layer, band, [&](const Stamp& stamp) {
                has_zx_art_ = has_zx_art_ || stamp.art->zx;
                has_gb_art_ = has_gb_art_ || stamp.art->gb;
                const Rectangle drawn = overlap(stamp.area, band);
                work += std::max(drawn.width * drawn.height, least_work);
                return work <= most_work;
            });
        }
        if (stamper_.failed()) return false;
        if (work <= most_work) continue;
        diagnostics_.error(
            layer.span,
            "with the layer '{}' the map lays down more than {} pixels, which is the limit; use fewer or smaller tiles",
            layer.name, most_work);
        return false;
    }
    return true;
}

Image Painter::draw(int top, int rows, Target target) {
    const Rectangle band{extent_.x, extent_.y + top, extent_.width, rows};
    Image image(band.width, band.height);
    for (const Layer& layer : map_.layers) {
        if (!layer.visible) continue;
        const std::uint8_t opacity = opacity_byte(layer.opacity);
        const auto mix = [opacity](Colour below, Colour pixel) {
            return pixel.alpha == 255 && opacity == 255 ? pixel : mixed(below, pixel, opacity);
        };
        stamper_.each_stamp(layer, band, [&](const Stamp& stamp) {
            paint(image, stamp.art->on(target).image, stamp.area.x - band.x, stamp.area.y - band.y, mix);
            return true;
        });
    }
    return image;
}

}  // namespace pulo::assets::tiled
