#include "assets/preview.hpp"

#include "assets/limits.hpp"
#include "assets/png.hpp"
#include "assets/tiled/map_reader.hpp"
#include "assets/tiled/painter.hpp"

namespace pulo::assets {
namespace {

Span whole_file(const std::string& path, Files& files, Sources& sources) {
    return {sources.add({path, files.display_name(path)})};
}

/// Gives what `finish` makes of the map's painter, unless the map is wrong or covers more than `most_pixels`.
template <class Made, class Finish>
std::optional<Made> from_map(Gallery& gallery, const std::string& path, Span span, std::int64_t most_pixels,
                             Finish finish) {
    tiled::Atlas atlas(gallery);
    const std::optional<tiled::Map> map = tiled::read_map(atlas, path, span);
    if (!map) return std::nullopt;
    tiled::Painter painter(*map, gallery);
    const int width = painter.width();
    const int height = painter.height();
    if (std::max(width, height) > longest_picture_side || std::int64_t{width} * height > most_pixels) {
        gallery.diagnostics().error(
            map->span, "this map is {} by {} pixels, and this preview can be {} on a side and {} in all; split the map",
            width, height, longest_picture_side, most_pixels);
        return std::nullopt;
    }
    if (!painter.prepare(band_height(width))) return std::nullopt;
    return finish(painter, map->span);
}

}  // namespace

std::optional<Art> draw_preview(const std::string& path, Files& files, Sources& sources, Diagnostics& diagnostics) {
    Gallery gallery(files, sources, diagnostics);
    const Span span = whole_file(path, files, sources);
    if (!tiled::is_map_file(path)) {
        const Sheet* sheet = gallery.sheet(path, span);
        return sheet == nullptr ? std::nullopt : std::optional(sheet->art);
    }
    return from_map<Art>(gallery, path, span, most_picture_pixels, [&](tiled::Painter& painter, Span map) {
        const auto draw = [&](Target target) {
            return Drawing{painter.draw(0, painter.height(), target), {map, path}};
        };
        Art art{draw(Target::host)};
        if (painter.has_own_art(Target::zx)) art.zx = draw(Target::zx);
        if (painter.has_own_art(Target::gb)) art.gb = draw(Target::gb);
        return art;
    });
}

std::optional<PreviewFile> write_preview(const std::string& path, Files& files, Sources& sources,
                                         Diagnostics& diagnostics) {
    Gallery gallery(files, sources, diagnostics);
    const Span span = whole_file(path, files, sources);
    if (!tiled::is_map_file(path)) {
        const Sheet* sheet = gallery.sheet(path, span);
        if (sheet == nullptr) return std::nullopt;
        return PreviewFile{sheet->art.width(), sheet->art.height(), write_png(sheet->art.common.image)};
    }
    return from_map<PreviewFile>(gallery, path, span, most_preview_pixels, [](tiled::Painter& painter, Span /*map*/) {
        const auto band = [&](int top, int rows) { return painter.draw(top, rows, Target::host); };
        return PreviewFile{painter.width(), painter.height(), write_png(painter.width(), painter.height(), band)};
    });
}

}  // namespace pulo::assets
