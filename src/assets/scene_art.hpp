// What a scene looks like, before any machine's limits apply. Each target's packer turns this into its own pixels.
// docs/drivers.md defines cells, blocks and frames. Their ids are the same on every target.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "assets/image.hpp"
#include "base/bytes.hpp"
#include "base/diagnostics.hpp"
#include "base/target.hpp"

namespace pulo::assets {

inline constexpr int cell_size = 8;
/// The side of the largest sprite.
inline constexpr int largest_frame = 32;

/// Where some pixels came from.
struct Origin {
    Span span;         ///< the setting that named the file
    std::string file;  ///< empty for a plain colour
    int x = 0;         ///< of the top left pixel, in that file
    int y = 0;

    /// "'cat.png' at 16, 8", for a message at `span` about the pixel that lies `across` and `down` from the first.
    std::string describe(int across = 0, int down = 0) const;
};

struct Drawing {
    Image image;
    Origin origin;
};

/// A drawing, and the ones of the same size that were made for one machine, such as `cat.zx.png`.
struct Art {
    Drawing common;
    std::optional<Drawing> zx;
    std::optional<Drawing> gb;

    const std::optional<Drawing>& own(Target target) const { return target == Target::zx ? zx : gb; }
    /// Whether the target has a drawing of its own, whose colours should be kept as they are.
    bool has_own(Target target) const { return target != Target::host && own(target); }
    const Drawing& on(Target target) const { return has_own(target) ? *own(target) : common; }

    int width() const { return common.image.width; }
    int height() const { return common.image.height; }
    Art cropped(Rectangle part) const;
    /// The common image, and each machine's if it differs. Art is the same if this is.
    std::array<Image, 3> pixels() const;

    /// Calls `change` with each of the drawings.
    template <class Change>
    void change_each(Change change) {
        change(common);
        if (zx) change(*zx);
        if (gb) change(*gb);
    }
};

struct Glyph {
    std::uint8_t character = 0;                  ///< in Latin-1
    std::array<std::uint8_t, cell_size> rows{};  ///< from the top; bit 7 is the leftmost pixel, and a set bit is ink
};

/// A level as it starts. A game may later put any cell beside any other.
struct CellMap {
    int columns = 0;
    int rows = 0;
    Bytes cells;         ///< row by row
    bool piece = false;  ///< of an endless track
    std::string name;
    Span span;
};

struct SceneArt {
    int view_width = 0;
    int view_height = 0;
    int hud_rows = 0;
    int tile_size = cell_size;
    Colour background;
    std::optional<Colour> spectrum_background;
    int spectrum_step = 2;
    bool endless = false;
    Colour text_ink = rgb(0xFFF8E8);
    Colour text_paper = rgb(0x201830);

    std::vector<Art> cells;             ///< by id, at least one and at most 256; 8x8 and opaque; two may look alike
    std::vector<Art> frames;            ///< by id, at most 256; 1x1 to 32x32; any may be drawn flipped
    std::vector<Glyph> glyphs;          ///< the characters that the game may print, in order, so the space is first
    std::optional<Art> loading_screen;  ///< at most 256x192

    Bytes block_cells;            ///< as in the table of that name
    std::vector<CellMap> levels;  ///< in the order of their ids, without `none`
    int map_stride = 0;           ///< these two are the size of the driver's `cells`
    int map_rows = 0;

    /// Whether the camera can move sideways in this level, and in any.
    bool scrolls(const CellMap& level) const { return level.piece || level.columns * cell_size > view_width; }
    bool can_scroll() const;
};

/// Reports, by the levels that cause it, a map in memory of more than `most_bytes`. `holder` is such as "a Game Boy".
void check_map_size(const SceneArt& art, int most_bytes, std::string_view holder, Diagnostics& diagnostics);

}  // namespace pulo::assets
