// Chooses which pairs of neighbouring cells get ready pictures.
//
// The choice changes only speed and size: the driver puts any other pair together when it is needed, three times more
// slowly and with a cruder choice of colours.
#pragma once

#include <vector>

#include "assets/scene_art.hpp"
#include "targets/zx/look.hpp"

namespace pulo::targets::zx {

struct Pair {
    std::uint8_t left = 0;  ///< a look
    std::uint8_t right = 0;
    std::vector<Cell> pictures;  ///< by phase

    /// Whether it looks the same at every phase, and so need not be painted again as the camera moves.
    bool is_still() const;
    bool is_plain() const { return is_still() && pictures[0].is_plain(); }
};

struct Scenery {
    /// What is left of a page of pictures after the driver's patches.
    static constexpr std::size_t slots_in_page = 224;

    int step = Cell::size;     ///< of the camera, in pixels
    std::vector<Cell> looks;   ///< the distinct pictures of cells
    Bytes cell_look;           ///< by cell
    std::vector<Pair> pairs;   ///< the commonest first
    std::size_t capacity = 0;  ///< the slots that each phase has; it divides `slots_in_page`

    std::size_t phases() const { return static_cast<std::size_t>(Cell::size / step); }
    /// How many sets of nine pages the pictures take.
    std::size_t books() const { return (phases() * capacity + slots_in_page - 1) / slots_in_page; }
};

/// `step` is 2 or 4, and counts only if the game can scroll sideways.
Scenery choose_pairs(const assets::SceneArt& art, const Look& look, int step);

}  // namespace pulo::targets::zx
