#include "assets/scene/blocks.hpp"

#include "assets/paint.hpp"

namespace pulo::assets {

Blocks::Blocks(const Stage& stage, const Tiles& tiles, Colour background)
    : stage_(stage), tiles_(tiles), background_(background) {
    block_for({});
}

Bytes Blocks::cut(const Plan& plan, Span span) {
    Bytes blocks(plan.places().size());
    std::map<Stack, std::uint8_t> known;
    for (std::size_t place = 0; place < blocks.size() && !overflowed_; ++place) {
        const auto [entry, is_new] = known.try_emplace(plan.places()[place]);
        if (is_new) entry->second = block_for(entry->first);
        blocks[place] = entry->second;
        if (overflowed_) report_overflow(plan, place, span);
    }
    return blocks;
}

std::uint8_t Blocks::block_for(const Stack& stack) {
    Bytes cells;
    for (int y = 0; y < stage_.tile_size; y += cell_size) {
        for (int x = 0; x < stage_.tile_size; x += cell_size) cells.push_back(cell_for(stack, x, y));
    }
    if (const auto known = block_ids_.find(cells); known != block_ids_.end()) return known->second;
    overflowed_ = overflowed_ || block_ids_.size() == id_count;
    if (overflowed_) return 0;
    const auto id = static_cast<std::uint8_t>(block_ids_.size());
    block_cells_.insert(block_cells_.end(), cells.begin(), cells.end());
    block_ids_.emplace(std::move(cells), id);
    return id;
}

std::uint8_t Blocks::cell_for(const Stack& stack, int x, int y) {
    Cell cell{{draw(stack, x, y, Target::host)}};
    cell.tile = behaviour_of(stack);
    for (const Piece& piece : stack) {
        if (piece.art == nullptr) continue;
        if (piece.art->zx && !cell.art.zx) cell.art.zx = draw(stack, x, y, Target::zx);
        if (piece.art->gb && !cell.art.gb) cell.art.gb = draw(stack, x, y, Target::gb);
    }
    const bool goes = tiles_[cell.tile].is_collectable();
    if (goes) {
        Stack rest = stack;
        std::erase_if(rest, [&](const Piece& piece) { return tiles_[piece.tile].is_collectable(); });
        cell.behind = cell_for(rest, x, y);
    }
    CellKey key{cell.art.pixels(), cell.tile, cell.behind};
    if (const auto known = cell_ids_.find(key); known != cell_ids_.end()) return known->second;
    overflowed_ = overflowed_ || cells_.size() == id_count;
    if (overflowed_) return 0;
    const auto id = static_cast<std::uint8_t>(cells_.size());
    if (!goes) cell.behind = id;
    cells_.push_back(std::move(cell));
    cell_ids_.emplace(std::move(key), id);
    return id;
}

/// The cell at `x`, `y` within a place. It is said to come from the foremost art that shows in it.
Drawing Blocks::draw(const Stack& stack, int x, int y, Target target) const {
    Drawing cell{Image(cell_size, cell_size, background_), {setting(stage_.catalogue.settings, "background").span}};
    for (const Piece& piece : stack) {
        if (piece.art == nullptr) continue;
        const auto& [whole, from] = piece.art->on(target);
        const Rectangle part{x - piece.x, y - piece.y, cell_size, cell_size};
        if (visible_part(whole, part).empty()) continue;
        paint(cell.image, whole, -part.x, -part.y);
        cell.origin = {from.span, from.file, from.x + std::max(part.x, 0), from.y + std::max(part.y, 0)};
    }
    return cell;
}

void Blocks::report_overflow(const Plan& plan, std::size_t place, Span span) const {
    const auto columns = static_cast<std::size_t>(plan.columns());
    const int side = cells_.size() == id_count ? cell_size : stage_.tile_size;
    std::string source;
    for (const Piece& piece : plan.places()[place]) {
        if (piece.art != nullptr) source = ", with " + piece.art->common.origin.describe(-piece.x, -piece.y);
    }
    stage_.diagnostics.error(
        span,
        "there are too many tiles: a game can have {0} different ones of {1} by {1} pixels, and they run out "
        "in this map's column {2}, row {3}{4}; repeat more of them, or lay fewer kinds over one another",
        id_count, side, place % columns, place / columns, source);
}

CellMap Blocks::cells_of(const Plan& plan, ByteView blocks) const {
    const int side = stage_.tile_size / cell_size;
    CellMap map{plan.columns() * side, plan.rows() * side};
    for (int row = 0; row < map.rows; ++row) {
        for (int column = 0; column < map.columns; ++column) {
            const int place = row / side * plan.columns() + column / side;
            const int entry = (blocks[static_cast<std::size_t>(place)] * side + row % side) * side + column % side;
            map.cells.push_back(block_cells_[static_cast<std::size_t>(entry)]);
        }
    }
    return map;
}

void Blocks::finish(PuloText& tables, SceneArt& art) {
    std::vector<std::string> tiles;
    Bytes traits;
    Bytes behind;
    for (Cell& cell : cells_) {
        tiles.push_back(fmt::format("tile({})", index(cell.tile)));
        traits.push_back(tiles_[cell.tile].traits);
        behind.push_back(cell.behind);
        art.cells.push_back(std::move(cell.art));
    }
    tables.list("cell_tile", "tile", tiles);
    tables.table("cell_traits", "u8", traits);
    tables.table("cell_behind", "u8", behind);
    tables.table("block_cells", "u8", block_cells_);
    art.block_cells = block_cells_;
}

}  // namespace pulo::assets
