// A level from Tiled. All visible layers merge into one, classes give behaviour, and objects become actors.
#include <set>

#include "assets/limits.hpp"
#include "assets/paint.hpp"
#include "assets/scene/fields.hpp"
#include "assets/scene/maps.hpp"
#include "assets/tiled/map_reader.hpp"
#include "assets/tiled/mixing.hpp"
#include "assets/tiled/stamps.hpp"
#include "base/text.hpp"

namespace pulo::assets {
namespace {

/// More than a list of messages shows.
constexpr std::size_t most_unknown_classes = 50;
constexpr std::int64_t most_copied_pixels = 2 * most_picture_pixels;

/// In the map's pixels. An infinite map is cut down to what it holds.
Rectangle level_area(const tiled::Map& map) {
    if (!map.is_infinite) return map.in_pixels(map.places);
    Rectangle places;
    for (const tiled::Layer& layer : map.layers) {
        if (layer.visible) places = united(places, layer.used_places());
    }
    places = places.empty() ? map.places : places;
    for (const tiled::Layer& layer : map.layers) {
        for (const tiled::Object& object : layer.objects) {
            const int column = tiled::floor_divide(object.area.x, map.tile_width);
            const int row = tiled::floor_divide(object.area.y, map.tile_height);
            if (layer.visible) places = united(places, {column, row, 1, 1});
        }
    }
    return map.in_pixels(places);
}

class TiledPlanner {
public:
    TiledPlanner(const LevelSource& source, const tiled::Map& map, Rectangle area, Plan& plan)
        : source_(source),
          diagnostics_(source.stage.diagnostics),
          map_(map),
          area_(area),
          plan_(plan),
          stamper_(map, source.stage.gallery) {}

    void lay_all() {
        if (map_.background && !setting(source_.level, "backdrop").given) lay_background(*map_.background);
        for (const tiled::Layer& layer : map_.layers) {
            const std::optional<Meaning> of_layer = meaning_of(layer);
            // A hidden layer counts only if the legend names it, and then only for how it behaves.
            if (!layer.visible && !source_.legend.find(layer.name)) continue;
            if (layer.has_parallax) {
                diagnostics_.warning(
                    layer.span,
                    "the layer '{}' has parallax, but all of a level scrolls as one; set its Parallax Factor to 1",
                    layer.name);
            }
            meanings_.clear();
            stamper_.each_stamp(layer, area_, [&](const tiled::Stamp& stamp) {
                lay_stamp(layer, stamp, of_layer);
                return !plan_.is_overfull();
            });
            for (const tiled::Object& object : layer.objects) lay_object(layer, object, of_layer);
        }
    }

private:
    Rectangle in_level(Rectangle in_map) const {
        return {in_map.x - area_.x, in_map.y - area_.y, in_map.width, in_map.height};
    }

    void lay_background(Colour colour) {
        const int size = plan_.tile_size();
        const Art* plain = plan_.keep({{Image(size, size, colour), {map_.span}}});
        for (int y = 0; y < area_.height; y += size) {
            for (int x = 0; x < area_.width; x += size) plan_.lay(plain, {x, y, size, size});
        }
    }

    void lay_stamp(const tiled::Layer& layer, const tiled::Stamp& stamp, std::optional<Meaning> of_layer) {
        const auto [known, is_new] = meanings_.try_emplace(stamp.art);
        if (is_new) known->second = meaning_of(stamp.tile);
        const Meaning meaning = known->second.value_or(of_layer.value_or(Meaning{}));
        if (meaning.kind != 0) return add_actor(meaning.kind, stamp.area, stamp.tile.notes().properties);
        lay_scenery(layer, stamp, meaning.tile);
    }

    void lay_scenery(const tiled::Layer& layer, const tiled::Stamp& stamp, TileId tile) {
        if (stamp.art == nullptr) return;
        if (stamp.tile.notes().first_frame && is_news(stamp.tile.tileset->span)) {
            diagnostics_.warning(stamp.tile.notes().span,
                                 "this tile is animated, but a level's tiles stand still and show their first frame; "
                                 "give it the class of an actor to make it move");
        }
        plan_.lay(layer.visible ? faded(stamp.art, layer) : nullptr, in_level(stamp.area), tile);
    }

    /// A copy that outlasts the stamper, or null once there are too many.
    const Art* faded(const Art* art, const tiled::Layer& layer) {
        const std::uint8_t opacity = tiled::opacity_byte(layer.opacity);
        const auto [entry, is_new] = faded_.try_emplace({art, opacity});
        if (!is_new || pixels_copied_ > most_copied_pixels) return entry->second;
        pixels_copied_ += std::ssize(art->common.image.pixels);
        if (pixels_copied_ > most_copied_pixels) {
            diagnostics_.error(layer.span,
                               "with the layer '{}', the level's different pictures and tiles hold more than {} "
                               "pixels, which is the limit; merge some layers",
                               layer.name, most_copied_pixels);
        }
        Art copy = *art;
        copy.change_each([&](Drawing& drawing) {
            for (Colour& pixel : drawing.image.pixels) pixel.alpha = times(pixel.alpha, opacity);
        });
        return entry->second = plan_.keep(std::move(copy));
    }

    void lay_object(const tiled::Layer& layer, const tiled::Object& object, std::optional<Meaning> of_layer) {
        const bool has_tile = object.tile.tileset != nullptr;
        std::optional<Meaning> meaning =
            object.class_name.empty() ? meaning_of(object.tile) : meaning_of_class(object.class_name, object.span);
        if (!meaning && object.class_name.empty()) meaning = of_layer;
        if (!meaning && !has_tile) {
            if (object.class_name.empty() && !object.is_text && is_news(layer.span)) {
                diagnostics_.warning(
                    object.span, "object {} has no class, so it is left out; give it the class of an actor or a tile",
                    object.id);
            }
            return;
        }
        const auto [tile, kind] = meaning.value_or(Meaning{});
        if (kind == 0 && tile == TileId::none && !has_tile) return;
        if (object.is_rotated) {
            return diagnostics_.error(
                object.span, "object {} is rotated, and Pulo cannot turn things; set its Rotation to 0", object.id);
        }
        if (kind != 0) return add_actor(kind, object.area, object.properties, object.span);
        if (has_tile) return lay_scenery(layer, stamper_.stamp_of(layer, object), tile);
        if (!object.is_rectangle) {
            return diagnostics_.error(
                object.span, "object {} stands for a tile, so it must be a rectangle; draw it again as one", object.id);
        }
        plan_.lay(nullptr, in_level(object.area), tile);
    }

    void add_actor(std::uint8_t kind, Rectangle area, const tiled::Properties& properties, Span span = {}) {
        const front::Member& member = source_.stage.actor(kind);
        Placement& placement = plan_.place(kind, in_level(area));
        if (plan_.placements.size() <= Plan::most_placed) set_fields(source_.stage, properties, placement);
        if (span.file != FileId::none &&
            !Rectangle{0, 0, area_.width + 1, area_.height + 1}.contains(placement.x, placement.y)) {
            diagnostics_.error(span, "this {} stands outside the map; move it in", member.name);
        }
    }

    std::optional<Meaning> meaning_of(const tiled::Layer& layer) {
        if (const std::optional<Meaning> named = source_.legend.find(layer.name)) return named;
        return layer.visible ? meaning_of_class(layer.class_name, layer.span) : std::nullopt;
    }

    std::optional<Meaning> meaning_of(tiled::Tile tile) {
        if (tile.tileset == nullptr) return std::nullopt;
        if (const std::optional<Meaning> numbered = source_.legend.find_number(tile.id, tile.tileset->name))
            return numbered;
        return meaning_of_class(tile.notes().class_name, tile.notes().span);
    }

    std::optional<Meaning> meaning_of_class(const std::string& name, Span span) {
        if (name.empty()) return std::nullopt;
        const std::optional<Meaning> meaning = source_.legend.find_class(name);
        if (!meaning && unknown_classes_.size() < most_unknown_classes && unknown_classes_.insert(name).second) {
            if (source_.stage.catalogue.spare.contains(lower_case(name))) source_.wanted.insert(lower_case(name));
            std::string hint = did_you_mean(name, source_.legend.classes());
            if (hint.empty())
                hint = fmt::format("; declare one, or say in the legend what it is, as in \"{0}\" wall or \"{0}\" none",
                                   name);
            diagnostics_.warning(span, "the class '{}' does nothing, as the game has no tile or actor of that name{}",
                                 name, hint);
        }
        return meaning;
    }

    /// True the first time, so that one warning speaks for a whole layer or tileset.
    bool is_news(Span span) { return warned_.emplace(span.file, span.begin).second; }

    const LevelSource& source_;
    Diagnostics& diagnostics_;
    const tiled::Map& map_;
    Rectangle area_;
    Plan& plan_;
    tiled::Stamper stamper_;
    std::map<std::pair<const Art*, std::uint8_t>, const Art*> faded_;
    std::int64_t pixels_copied_ = 0;
    std::map<const Art*, std::optional<Meaning>> meanings_;
    std::set<std::string> unknown_classes_;
    std::set<std::pair<FileId, std::uint32_t>> warned_;
};

}  // namespace

std::optional<Plan> plan_tiled_map(const LevelSource& source, const front::Setting& file) {
    const Stage& stage = source.stage;
    const std::optional<tiled::Map> map =
        tiled::read_map(source.atlas, stage.gallery.resolve(file.span, file.text), file.span);
    if (!map) return std::nullopt;
    if (map->tile_width % stage.tile_size != 0 || map->tile_height % stage.tile_size != 0) {
        const bool fits_cells = map->tile_width % cell_size == 0 && map->tile_height % cell_size == 0;
        stage.diagnostics.error(map->span, "this map's tiles are {} by {} pixels, and the game's are {} by {}; {}",
                                map->tile_width, map->tile_height, stage.tile_size, stage.tile_size,
                                fits_cells ? "add the line 'tile_size 8' to the game" : "use tiles of 8 or 16 pixels");
        return std::nullopt;
    }
    const Rectangle area = level_area(*map);
    std::optional<Plan> plan = source.start_plan(area.width, area.height, map->span);
    if (plan) TiledPlanner(source, *map, area, *plan).lay_all();
    return plan;
}

}  // namespace pulo::assets
