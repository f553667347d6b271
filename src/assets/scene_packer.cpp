#include "assets/scene_packer.hpp"

#include "assets/scene/cast.hpp"
#include "assets/scene/font.hpp"
#include "assets/scene/levels.hpp"
#include "assets/scene/sprites.hpp"

namespace pulo::assets {
namespace {

constexpr Size spectrum_screen{256, 192};

std::optional<Art> read_loading_screen(const Stage& stage) {
    const front::Setting& file = setting(stage.catalogue.settings, "loading_screen");
    const Sheet* sheet = stage.sheet_named(file);
    if (sheet == nullptr) return std::nullopt;
    if (sheet->art.width() <= spectrum_screen.width && sheet->art.height() <= spectrum_screen.height) return sheet->art;
    stage.diagnostics.error(file.span, "'{}' is {} by {} pixels, and a loading screen can be {} by {}; make it smaller",
                            file.text, sheet->art.width(), sheet->art.height(), spectrum_screen.width,
                            spectrum_screen.height);
    return std::nullopt;
}

}  // namespace

bool has_scene(const front::Catalogue& catalogue) {
    return catalogue.families.contains("picture") && catalogue.families.contains("tile") &&
           catalogue.families.contains("level");
}

PackedScene pack_scene(const front::Catalogue& catalogue, Files& files, Sources& sources, Diagnostics& diagnostics) {
    Gallery gallery(files, sources, diagnostics);
    const Stage stage(catalogue, gallery);
    SceneArt art{.view_width = stage.view.width,
                 .view_height = stage.view.height,
                 .hud_rows = static_cast<int>(setting(catalogue.settings, "hud_rows").number),
                 .tile_size = stage.tile_size,
                 .background = stage.colour_in(setting(catalogue.settings, "background")).value_or(rgb(0)),
                 .spectrum_background = stage.colour_in(setting(catalogue.settings, "spectrum_background")),
                 .spectrum_step = static_cast<int>(setting(catalogue.settings, "spectrum_step").number),
                 .endless = setting(catalogue.settings, "endless").number != 0};
    PuloText tables;
    Sprites sprites = pack_sprites(stage, tables);
    art.frames = std::move(sprites.frames);
    MapNeeds needs = pack_levels(stage, sprites.picture_sizes, tables, art);
    Font font = read_font(stage, needs.texts);
    art.glyphs = std::move(font.in_use);
    tables.line(fmt::format("const star_kind: kind = kind({})", star_kind(stage)));
    art.loading_screen = read_loading_screen(stage);
    return {std::move(art),
            {.source = tables.text(), .font = std::move(font.characters), .wanted = std::move(needs.members)}};
}

}  // namespace pulo::assets
