#include "assets/scene/plan.hpp"

namespace pulo::assets {

TileId behaviour_of(const Stack& stack) {
    const auto behaves = [](const Piece& piece) { return piece.tile != TileId::none; };
    const auto foremost = std::find_if(stack.rbegin(), stack.rend(), behaves);
    return foremost == stack.rend() ? TileId::none : foremost->tile;
}

Plan::Plan(Size size, int tile_size)
    : tile_size_(tile_size),
      columns_(pieces_in(size.width, tile_size)),
      rows_(pieces_in(size.height, tile_size)),
      places_(static_cast<std::size_t>(columns_) * static_cast<std::size_t>(rows_)) {}

void Plan::lay(const Art* art, Rectangle where, TileId tile) {
    const Rectangle inside = overlap(where, area());
    for (int row = inside.y / tile_size_; row * tile_size_ < inside.bottom() && !is_overfull(); ++row) {
        for (int column = inside.x / tile_size_; column * tile_size_ < inside.right(); ++column) {
            const int x = column * tile_size_;
            const int y = row * tile_size_;
            const bool covered = where.contains(x + tile_size_ / 2, y + tile_size_ / 2);
            Piece piece{art, 0, 0, covered ? tile : TileId::none};
            if (art != nullptr) piece = {art, where.x - x, where.y - y, piece.tile};
            places_[place_at(column, row)].push_back(piece);
            ++pieces_;
        }
    }
}

Placement& Plan::place(std::uint8_t kind, Rectangle where) {
    return placements.emplace_back(Placement{kind, where.x + where.width / 2, where.bottom()});
}

std::size_t Plan::place_at(int column, int row) const {
    const int place = row * columns_ + column;
    return static_cast<std::size_t>(place);
}

}  // namespace pulo::assets
