#include "assets/tiled/stamps.hpp"

#include "assets/limits.hpp"
#include "assets/paint.hpp"
#include "assets/tiled/mixing.hpp"

namespace pulo::assets::tiled {
namespace {

/// Where a tile lies in its tileset's one picture. Empty if the picture has no such tile.
Rectangle part_of_sheet(const Tileset& tileset, const Art& sheet, std::uint32_t id) {
    const int across = tileset.tile_width + tileset.spacing;
    const int down = tileset.tile_height + tileset.spacing;
    const int columns = (sheet.width() - tileset.margin + tileset.spacing) / across;
    const int rows = (sheet.height() - tileset.margin + tileset.spacing) / down;
    if (columns <= 0 || id >= std::int64_t{columns} * rows) return {};
    const int number = static_cast<int>(id);
    return {tileset.margin + number % columns * across, tileset.margin + number / columns * down, tileset.tile_width,
            tileset.tile_height};
}

}  // namespace

void Stamper::each_copy(const Layer& layer, const Art& picture, Rectangle area, const Take& take) {
    const int left = nearest_pixel(layer.offset_x);
    const int top = nearest_pixel(layer.offset_y);
    const auto first = [](bool repeats, int own, int edge, int size) {
        return repeats ? own + floor_divide(edge - own, size) * size : own;
    };
    const int last_x = layer.repeats_x ? area.right() - 1 : left;
    const int last_y = layer.repeats_y ? area.bottom() - 1 : top;
    for (int y = first(layer.repeats_y, top, area.y, picture.height()); y <= last_y; y += picture.height()) {
        for (int x = first(layer.repeats_x, left, area.x, picture.width()); x <= last_x; x += picture.width()) {
            if (!take({&picture, {x, y, picture.width(), picture.height()}})) return;
        }
    }
}

Rectangle Stamper::places_near(const Layer& layer, Rectangle area) {
    const Rectangle reach = kit_for(layer).reach;
    return overlap(
        layer.places,
        {floor_divide(area.x - nearest_pixel(layer.offset_x) - reach.right(), map_.tile_width) + 1,
         floor_divide(area.y - nearest_pixel(layer.offset_y) - reach.bottom(), map_.tile_height),
         (area.width + reach.width) / map_.tile_width + 1, (area.height + reach.height) / map_.tile_height + 1});
}

void Stamper::each_stamp(const Layer& layer, Rectangle area, const Take& take) {
    if (const Art* picture = picture_of(layer)) return each_copy(layer, *picture, area, take);
    const Kit& kit = kit_for(layer);
    const Rectangle places = places_near(layer, area);
    const int left = nearest_pixel(layer.offset_x);
    const int top = nearest_pixel(layer.offset_y);
    const int width = map_.tile_width;
    const int height = map_.tile_height;
    for (int down = 0; down < places.height && !failed_; ++down) {
        const int row = map_.is_drawn_upwards ? places.bottom() - 1 - down : places.y + down;
        for (int across = 0; across < places.width; ++across) {
            const int column = map_.is_drawn_leftwards ? places.right() - 1 - across : places.x + across;
            const std::uint32_t gid = layer.gid_at(column, row);
            if (gid == 0) continue;
            Stamp stamp = kit.stamps.at(gid);
            stamp.place = {left + column * width, top + row * height, width, height};
            stamp.area.x += stamp.place.x;
            stamp.area.y += stamp.place.bottom();
            if (stamp.art != nullptr && !take(stamp)) return;
        }
    }
}

const Stamper::Kit& Stamper::kit_for(const Layer& layer) {
    const auto [entry, is_new] = kits_.try_emplace(&layer);
    Kit& kit = entry->second;
    for (std::size_t n = 0; is_new && n < layer.gids.size() && !failed_; ++n) {
        const std::uint32_t gid = layer.gids[n];
        if (gid == 0 || kit.stamps.contains(gid)) continue;
        const Tile tile = map_.tile(gid);
        const bool fits_grid = tile.tileset != nullptr && tile.tileset->fits_grid;
        const int place = static_cast<int>(n);
        const auto where = [&] {
            return fmt::format("column {}, row {} of the layer '{}'", layer.places.x + place % layer.places.width,
                               layer.places.y + place / layer.places.width, layer.name);
        };
        const Rectangle box =
            fits_grid ? Rectangle{0, -map_.tile_height, map_.tile_width, map_.tile_height} : Rectangle{};
        // Flips with no tile are an empty place.
        kit.stamps[gid] =
            tile.tileset == nullptr && tile.id == 0 ? Stamp{} : make_stamp(layer, tile, box, layer.span, where);
        kit.reach = united(kit.reach, kit.stamps[gid].area);
    }
    return kit;
}

Stamp Stamper::stamp_of(const Layer& layer, const Object& object) {
    if (failed_) return {};
    return make_stamp(layer, object.tile, object.area, object.span, [&] { return "object " + object.id; });
}

/// The tile stands on the bottom left corner of `box`, and is scaled to it unless it is empty.
Stamp Stamper::make_stamp(const Layer& layer, Tile tile, Rectangle box, Span span, const Where& where) {
    std::optional<Art> art = cut(tile, span, where);
    if (!art) return {};
    if (box.empty()) box = {box.x, box.bottom() - art->height(), art->width(), art->height()};
    double scale_x = static_cast<double>(box.width) / art->width();
    double scale_y = static_cast<double>(box.height) / art->height();
    if (tile.tileset->keeps_shape) scale_x = scale_y = std::min(scale_x, scale_y);
    const int width = std::max(nearest_pixel(art->width() * scale_x), 1);
    const int height = std::max(nearest_pixel(art->height() * scale_y), 1);
    if (!afford(std::max(std::int64_t{width} * height, std::int64_t{art->width()} * art->height()), span)) return {};
    art->change_each(
        [&](Drawing& drawing) { drawing.image = scaled(drawing.image, width, height).flipped(tile.flip); });

    if (tile.flip.diagonal) box = {box.x, box.bottom() - box.width, box.height, box.width};
    const int x = box.x + nearest_pixel((box.width - art->width()) / 2.0 + tile.tileset->offset_x * scale_x);
    const int y = box.y + nearest_pixel((box.height - art->height()) / 2.0 + tile.tileset->offset_y * scale_y);
    const Rectangle area{x, y, art->width(), art->height()};
    return {keep(std::move(*art), layer), area, tile, area};
}

/// The tile's own pixels, or those of its first frame.
std::optional<Art> Stamper::cut(Tile tile, Span span, const Where& where) {
    tile.id = tile.notes().first_frame.value_or(tile.id);
    const TileNotes& notes = tile.notes();
    const bool is_in_sheet = tile.tileset != nullptr && notes.picture.path.empty();
    const PictureFile& file = is_in_sheet ? tile.tileset->picture : notes.picture;
    const Art* whole = load(file);
    if (failed_) return std::nullopt;
    if (whole != nullptr) {
        const Rectangle all = whole->common.image.area();
        const Rectangle part = is_in_sheet          ? part_of_sheet(*tile.tileset, *whole, tile.id)
                               : notes.part.empty() ? all
                                                    : overlap(notes.part, all);
        if (!part.empty()) return whole->cropped(part);
    }
    const std::string owner = tile.tileset == nullptr
                                  ? "is in no tileset"
                                  : fmt::format("the tileset '{}' does not have", tile.tileset->name);
    gallery_.diagnostics().error(span, "{} holds tile {}, which {}; paint it again in Tiled", where(), tile.id, owner);
    failed_ = true;
    return std::nullopt;
}

const Art* Stamper::picture_of(const Layer& layer) {
    const auto [entry, is_new] = pictures_.try_emplace(&layer);
    if (is_new) {
        const Art* art = load(layer.picture);
        const bool needs_copy =
            art != nullptr && layer.tint && afford(std::ssize(art->common.image.pixels), layer.span);
        entry->second = needs_copy ? keep(*art, layer) : art;
    }
    return entry->second;
}

const Art* Stamper::load(const PictureFile& file) {
    if (file.path.empty()) return nullptr;
    const Sheet* sheet = gallery_.sheet(file.path, file.span, file.key);
    failed_ = failed_ || sheet == nullptr;
    return sheet == nullptr ? nullptr : &sheet->art;
}

const Art* Stamper::keep(Art art, const Layer& layer) {
    if (layer.tint && *layer.tint != rgb(0xFFFFFF)) {
        art.change_each([&](Drawing& drawing) {
            for (Colour& pixel : drawing.image.pixels) pixel = tinted(pixel, *layer.tint);
        });
    }
    return &kept_.emplace_back(std::move(art));
}

bool Stamper::afford(std::int64_t pixels, Span span) {
    pixels_kept_ += std::max<std::int64_t>(pixels, cell_size * cell_size);
    if (pixels_kept_ > most_picture_pixels && !failed_) {
        gallery_.diagnostics().error(
            span,
            "the different tiles of this map hold more than {} pixels, which is the limit; use fewer or smaller ones",
            most_picture_pixels);
        failed_ = true;
    }
    return !failed_;
}

}  // namespace pulo::assets::tiled
