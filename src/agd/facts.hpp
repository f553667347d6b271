// What the importer, the packer and `lib/classic` agree on.
#pragma once

#include <cstdint>
#include <string_view>

#include "assets/image.hpp"
#include "base/bytes.hpp"

namespace pulo::agd {

inline constexpr int screen_columns = 32;
inline constexpr int screen_lines = 24;
inline constexpr int cell_side = 8;
inline constexpr int sprite_width = 16;
inline constexpr int object_height = 16;  ///< and that of sprites, unless they are tall
inline constexpr int tall_sprite_height = 24;
inline constexpr int sheet_columns = 16;  ///< of cells, in the pictures of blocks and fonts
inline constexpr int last_block_type = 8;
/// Of blocks, of frames, of rooms and so on: they are numbered in one byte, which keeps a value for "none".
inline constexpr std::size_t most_things = 255;
inline constexpr std::uint8_t no_room = 255;
inline constexpr std::uint8_t nowhere = 254;  ///< as an object's room
inline constexpr std::uint8_t no_type = 255;

/// The keys for left, right, up, down, three fires and four options, as the setting `controls` spells them.
inline constexpr std::string_view default_controls = "OPQA MN1234";

struct Window {
    int top = 0;
    int left = 0;
    int height = screen_lines;
    int width = screen_columns;

    int cells() const { return height * width; }
    bool fits() const {
        return height > 0 && width > 0 && top + height <= screen_lines && left + width <= screen_columns;
    }
};

/// The pixels of a sprite's frame or of an object: two bytes for each row.
using Shape = Bytes;
constexpr std::size_t shape_bytes(int height) { return 2 * static_cast<std::size_t>(height); }

/// Where a block or character lies in its picture.
constexpr assets::Rectangle sheet_cell(std::size_t number) {
    const int place = static_cast<int>(number);
    return {place % sheet_columns * cell_side, place / sheet_columns * cell_side, cell_side, cell_side};
}

}  // namespace pulo::agd
