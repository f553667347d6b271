#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "assets/pulo_text.hpp"
#include "assets/scene/tiles.hpp"

namespace pulo::assets {

/// Turns the places of all of a game's plans into blocks and cells, and stores each of those once.
class Blocks {
public:
    Blocks(const Stage& stage, const Tiles& tiles, Colour background);

    /// The block for each place, row by row. Running out of ids is reported at `span`.
    Bytes cut(const Plan& plan, Span span);
    bool is_full() const { return overflowed_; }

    /// The cells that `cut` made of a plan.
    CellMap cells_of(const Plan& plan, ByteView blocks) const;

    /// Writes the tables by cell and by block, and hands the cells over.
    void finish(PuloText& tables, SceneArt& art);

private:
    struct Cell {
        Art art;
        TileId tile = TileId::none;
        std::uint8_t behind = 0;
    };
    /// The pixels, the tile, and the cell behind a collectable one.
    using CellKey = std::tuple<std::array<Image, 3>, TileId, int>;

    std::uint8_t block_for(const Stack& stack);
    std::uint8_t cell_for(const Stack& stack, int x, int y);
    Drawing draw(const Stack& stack, int x, int y, Target target) const;
    void report_overflow(const Plan& plan, std::size_t place, Span span) const;

    const Stage& stage_;
    const Tiles& tiles_;
    Colour background_;
    std::vector<Cell> cells_;
    std::map<CellKey, std::uint8_t> cell_ids_;
    Bytes block_cells_;
    std::map<Bytes, std::uint8_t> block_ids_;
    bool overflowed_ = false;
};

}  // namespace pulo::assets
