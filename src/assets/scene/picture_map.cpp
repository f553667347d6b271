// A level that is one large picture. Its places get their meaning by matching the numbered tiles of a `tileset`.
#include "assets/scene/maps.hpp"

namespace pulo::assets {
namespace {

/// The tiles that the legend gives a meaning, and their mirror images.
std::map<Image, Meaning> meanings_by_pixels(const LevelSource& source) {
    const Stage& stage = source.stage;
    const front::Setting& file = setting(source.level, "tileset");
    const Sheet* sheet = stage.sheet_named(file);
    std::map<Image, Meaning> meanings;
    if (sheet == nullptr) return meanings;
    const Frames tiles{&sheet->art, {stage.tile_size, stage.tile_size}};
    if (!stage.has_frame(tiles, 0, file.span)) return meanings;
    for (int n = 0; n < tiles.count(); ++n) {
        const std::optional<Meaning> meaning = source.legend.find_number(n);
        if (!meaning) continue;
        const Image pixels = tiles[n].common.image;
        meanings.insert_or_assign(pixels, *meaning);
        meanings.try_emplace(pixels.flipped({.horizontal = true}), *meaning);
    }
    return meanings;
}

}  // namespace

std::optional<Plan> plan_picture_map(const LevelSource& source, const front::Setting& file) {
    const Stage& stage = source.stage;
    const Sheet* sheet = stage.sheet_named(file);
    if (sheet == nullptr) return std::nullopt;
    const Art& whole = sheet->art;
    const int size = stage.tile_size;
    if (sheet->milliseconds.size() > 1) {
        stage.diagnostics.warning(file.span, "'{}' has several frames, and a level shows only the first", file.text);
    }
    const int width = sheet->has_frames() ? sheet->frame_width() : whole.width();
    if (width % size != 0 || whole.height() % size != 0) {
        stage.diagnostics.error(
            file.span,
            "'{0}' is {1} by {2} pixels, which tiles of {3} by {3} do not fill; change its size, or 'tile_size'",
            file.text, width, whole.height(), size);
    }
    std::optional<Plan> plan = source.start_plan(width, whole.height(), file.span);
    if (!plan) return std::nullopt;

    const std::map<Image, Meaning> meanings = meanings_by_pixels(source);
    std::map<std::array<Image, 3>, const Art*> pieces;  // so that places which look alike are cut up only once
    bool any_matched = false;
    for (int y = 0; y < whole.height(); y += size) {
        for (int x = 0; x < width; x += size) {
            const Rectangle where{x, y, size, size};
            Art piece = whole.cropped(where);
            const auto found = meanings.find(piece.common.image);
            const Meaning meaning = found == meanings.end() ? Meaning{} : found->second;
            any_matched = any_matched || found != meanings.end();
            if (meaning.kind != 0) {
                plan->place(meaning.kind, where);
            } else {
                const auto [known, is_new] = pieces.try_emplace(piece.pixels());
                if (is_new) known->second = plan->keep(std::move(piece));
                plan->lay(known->second, where, meaning.tile);
            }
        }
    }
    if (!any_matched && setting(source.level, "map").text.empty() && !source.legend.texts().empty()) {
        stage.diagnostics.warning(file.span,
                                  "the legend fits no tile of '{}'; name the picture of its tiles, as in "
                                  "tileset \"tiles.png\", and give their numbers, as in \"0-5\" wall",
                                  file.text);
    }
    return plan;
}

}  // namespace pulo::assets
