// A level before it is cut into cells: what lies in each place, from the back, and where its actors start.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "assets/scene/stage.hpp"

namespace pulo::assets {

/// The id of a member of the family `tile`.
enum class TileId : std::uint8_t { none };

/// The part of some art that falls in one place, and how that place behaves.
struct Piece {
    const Art* art = nullptr;  ///< may be null
    int x = 0;                 ///< of the art's top left corner, from the place's
    int y = 0;
    TileId tile = TileId::none;

    auto operator<=>(const Piece&) const = default;
};

using Stack = std::vector<Piece>;

/// The foremost tile with a behaviour decides a place.
TileId behaviour_of(const Stack& stack);

/// A text that a map gives to the game, which may print it.
struct MapText {
    std::u32string characters;
    Span span;
};

struct Placement {
    std::uint8_t kind = 0;
    int x = 0;  ///< of the middle of its feet
    int y = 0;
    std::vector<std::string> assignments;  ///< Pulo statements that set the variables of `placed`
    std::vector<MapText> texts;            ///< that those hold
};

class Plan {
public:
    /// A map is at most this many pixels on a side.
    static constexpr int longest_side = 256 * cell_size;
    /// Actors that it may place.
    static constexpr std::size_t most_placed = 255;
    /// Pieces in all of its places, and actors, past which it takes no more.
    static constexpr std::size_t most_pieces = std::size_t{1} << 20;

    /// Enough empty places to cover `size`.
    Plan(Size size, int tile_size);

    int columns() const { return columns_; }
    int rows() const { return rows_; }
    int tile_size() const { return tile_size_; }
    Rectangle area() const { return {0, 0, columns_ * tile_size_, rows_ * tile_size_}; }
    /// Row by row.
    const std::vector<Stack>& places() const { return places_; }
    const Stack& at(int column, int row) const { return places_[place_at(column, row)]; }
    bool is_overfull() const { return pieces_ + placements.size() > most_pieces; }

    /// Holds art for as long as the plan lasts.
    const Art* keep(Art art) { return &kept_.emplace_back(std::move(art)); }

    /// Lays art, which must outlast the plan, in front of all else in `where`. The places whose middles are covered
    /// behave as `tile`.
    void lay(const Art* art, Rectangle where, TileId tile = TileId::none);

    /// Puts an actor on the bottom edge of `where`.
    Placement& place(std::uint8_t kind, Rectangle where);

    std::vector<Placement> placements;

private:
    std::size_t place_at(int column, int row) const;

    int tile_size_;
    int columns_;
    int rows_;
    std::vector<Stack> places_;
    std::size_t pieces_ = 0;
    std::deque<Art> kept_;
};

}  // namespace pulo::assets
