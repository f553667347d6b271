#include "assets/scene/maps.hpp"

#include "assets/tiled/map.hpp"

namespace pulo::assets {
namespace {

bool is_picture_file(const std::string& path) {
    const std::string extension = extension_of(path);
    return extension == ".png" || extension == ".ase" || extension == ".aseprite";
}

/// `map "cave.tmx"` is as good as `file "cave.tmx"`.
bool names_a_file(const front::Setting& map) {
    return map.lines.empty() && (is_picture_file(map.text) || tiled::is_map_file(map.text));
}

std::optional<Plan> plan_file(const LevelSource& source, const front::Setting& file) {
    if (file.text.empty()) return std::nullopt;
    if (is_picture_file(file.text)) return plan_picture_map(source, file);
    if (tiled::is_map_file(file.text)) return plan_tiled_map(source, file);
    source.stage.diagnostics.error(file.span, "'{}' is not a map; give a Tiled map (.tmx, .tmj or .json) or a picture",
                                   file.text);
    return std::nullopt;
}

/// An actor may drop in from above the map, and an endless one has no sides.
void add_place(const Stage& stage, const front::Setting& place, Plan& plan) {
    if (place.items.size() != 3 || place.items[0].number == 0) return;
    const Rectangle feet{static_cast<int>(place.items[1].number), static_cast<int>(place.items[2].number)};
    plan.place(low_byte(place.items[0].number), feet);
    const Rectangle area = plan.area();
    const bool is_beside =
        setting(stage.catalogue.settings, "endless").number == 0 && (feet.x < 0 || feet.x > area.width);
    if ((!is_beside && feet.y <= area.height) || stage.diagnostics.has_errors()) return;
    stage.diagnostics.warning(place.items[0].span,
                              "this {} stands outside the level, which is {} by {} pixels; move it in",
                              place.items[0].text, area.width, area.height);
}

}  // namespace

std::optional<Plan> LevelSource::start_plan(std::int64_t width, std::int64_t height, Span span) const {
    const int size = stage.tile_size;
    if (width > Plan::longest_side || height > Plan::longest_side) {
        stage.diagnostics.error(span,
                                "this map is {} by {} pixels, and a level can be {} on a side, which is {} tiles; "
                                "split it into several levels",
                                width, height, Plan::longest_side, Plan::longest_side / size);
        return std::nullopt;
    }
    Plan plan({static_cast<int>(width), static_cast<int>(height)}, size);
    const Tile& backdrop = tiles[static_cast<TileId>(number(level, "backdrop"))];
    for (int y = 0; backdrop.art && !plan.is_overfull() && y < plan.area().height; y += backdrop.size.height) {
        for (int x = 0; x < plan.area().width; x += backdrop.size.width) {
            plan.lay(&*backdrop.art, {x, y, backdrop.size.width, backdrop.size.height});
        }
    }
    return plan;
}

Plan plan_level(const LevelSource& source) {
    const Stage& stage = source.stage;
    const front::Member& level = source.level;
    const front::Setting& map = setting(level, "map");
    std::optional<Plan> plan = plan_file(source, names_a_file(map) ? map : setting(level, "file"));
    if (!map.text.empty() && !names_a_file(map)) lay_text_map(source, map, plan);
    if (plan && plan->is_overfull()) {
        stage.diagnostics.error(level.span,
                                "this level lays more than {} tiles and actors over one another, which is the limit; "
                                "merge some of its layers",
                                Plan::most_pieces);
        plan.reset();
    }
    if (!plan) plan = source.start_plan(stage.view.width, stage.view.height, level.span);
    assert(plan);
    for (const front::Setting& place : setting(level, "place").items) add_place(stage, place, *plan);
    return std::move(*plan);
}

}  // namespace pulo::assets
