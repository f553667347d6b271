// What the parts of the classic packer share. Each part adds its tables to `out`.
#pragma once

#include <string>
#include <vector>

#include "agd/facts.hpp"
#include "assets/pulo_text.hpp"
#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "base/target.hpp"
#include "front/catalogue.hpp"

namespace pulo::agd {

struct Packing {
    const front::Catalogue& catalogue;
    Target target;
    bool is_fresh;
    Files& files;
    Sources& sources;
    Diagnostics& diagnostics;
    assets::PuloText out;

    const front::Setting& setting(std::string_view name) const;
    const std::vector<front::Member>& members(std::string_view family) const;

    /// Whether the game's own files name any of these parts of the library.
    bool uses(std::initializer_list<std::string_view> names) const;

    /// The picture that a text names. After an error it is empty.
    assets::Image read_picture(const front::Setting& path);

    /// The records of a list by their first field, which is their number. Gaps are null.
    std::vector<const front::Setting*> by_number(std::string_view list);

    /// Warns that a number names nothing.
    void warn_of_missing(std::string_view thing, std::size_t number, std::string_view effect, Span span);

    /// Whether so many bytes of these things fit a table. If not, it says so.
    bool has_room_for(std::size_t bytes, std::string_view things, Span span = {});

    /// Writes a table of bytes, or of words if some number needs them.
    void narrowest_table(std::string_view name, const std::vector<int>& numbers);
};

inline std::uint8_t byte_of(const front::Setting& setting) { return low_byte(setting.number); }

/// Where the nth row of a long text stands.
inline Span row_span(const front::Setting& text, std::size_t row) {
    return row < text.lines.size() ? text.lines[row] : text.span;
}

std::vector<std::string_view> split_rows(std::string_view text);

/// One bit for each pixel of a part of the picture, set where it is not `paper` and not transparent.
Bytes ink_bits(const assets::Image& image, assets::Rectangle part, assets::Colour paper);

/// What counts as paper in a picture of one colour: nothing if it has transparent pixels, and otherwise black.
assets::Colour paper_of(const assets::Image& image);

/// Sprite images and objects.
void pack_shapes(Packing& packing);
/// The window, the blocks, the rooms and the world.
void pack_rooms(Packing& packing);
/// Messages and the font. Gives the characters that can be printed.
std::u32string pack_text(Packing& packing);

}  // namespace pulo::agd
