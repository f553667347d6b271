#include "assets/scene/tiles.hpp"

namespace pulo::assets {
namespace {

/// The settings that are the bits of `cell_traits`, from the lowest.
constexpr std::array<std::string_view, 5> trait_names = {"solid", "one_way", "climbable", "deadly", "collectable"};
constexpr std::uint8_t solid_trait = 1 << 0;
constexpr std::uint8_t collectable_trait = 1 << 4;

Tile read_tile(const Stage& stage, const front::Member& member) {
    Tile tile{.size = size_in(setting(member, "size"))};
    if (tile.size.empty()) tile.size = {stage.tile_size, stage.tile_size};
    for (std::size_t bit = 0; bit < trait_names.size(); ++bit) {
        if (number(member, trait_names[bit]) != 0) tile.traits |= low_byte(1 << bit);
    }
    const front::Setting& file = setting(member, "file");
    const Sheet* sheet = file.text.empty() ? nullptr : stage.sheet_of(member, file.text);
    if (sheet == nullptr) return tile;
    const Frames frames{&sheet->art, tile.size};
    const front::Setting& frame = setting(member, "frame");
    if (!stage.has_frame(frames, frame.number, frame.given ? frame.span : file.span)) return tile;
    tile.art = frames[static_cast<int>(frame.number)];
    tile.art->change_each([&](Drawing& drawing) { drawing.origin.span = member.span; });
    return tile;
}

}  // namespace

bool Tile::is_solid() const { return (traits & solid_trait) != 0; }

bool Tile::is_collectable() const { return (traits & collectable_trait) != 0; }

Tiles read_tiles(const Stage& stage) {
    Tiles tiles;
    tiles.add({.size = {stage.tile_size, stage.tile_size}});
    for (const front::Member& member : stage.family("tile")) tiles.add(read_tile(stage, member));
    return tiles;
}

void lay_tile(Plan& plan, const Tiles& tiles, TileId id, int x, int y) {
    const Tile& tile = tiles[id];
    // One whose picture is small still fills its own place.
    const Rectangle where{x, y, std::max(tile.size.width, plan.tile_size()),
                          std::max(tile.size.height, plan.tile_size())};
    plan.lay(tile.art ? &*tile.art : nullptr, where, id);
}

}  // namespace pulo::assets
