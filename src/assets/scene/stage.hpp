// The declarations of lib/engine/stage.pulo, as the parts of the scene packer read them.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "assets/gallery.hpp"
#include "front/catalogue.hpp"

namespace pulo::assets {

/// Ids of cells, blocks, frames and steps are bytes.
inline constexpr std::size_t id_count = 256;

/// A blank one if the library declares no such setting.
const front::Setting& setting(const front::Settings& settings, std::string_view name);
const front::Setting& setting(const front::Member& member, std::string_view name);
int number(const front::Member& member, std::string_view name);

/// False for a level that only holds settings for others.
bool has_map(const front::Member& level);

/// "'a', 'b' and 'c'", cut short if there are many.
std::string quoted_list(std::span<const std::string> words);

struct Size {
    int width = 0;
    int height = 0;

    bool empty() const { return width <= 0 || height <= 0; }
};

Size size_in(const front::Setting& record);

/// How many pieces of `size` it takes to cover `length`.
constexpr int pieces_in(int length, int size) { return (length + size - 1) / size; }

/// A picture cut into frames, which are counted from 0 along the rows.
struct Frames {
    const Art* whole = nullptr;
    Size size;

    int count() const { return (whole->width() / size.width) * (whole->height() / size.height); }
    Rectangle place_of(int frame) const;
    Art operator[](int frame) const { return whole->cropped(place_of(frame)); }
    /// The least rectangle within a frame that holds what any machine shows.
    Rectangle drawn_part(int frame) const;
};

struct Stage {
    Stage(const front::Catalogue& declared, Gallery& files);

    std::span<const front::Member> family(std::string_view name) const;
    /// A kind of actor, by its id.
    const front::Member& actor(std::uint8_t kind) const { return family("actor")[kind - 1U]; }
    /// Reports a text that is no colour. Nothing for that, or for an empty text.
    std::optional<Colour> colour_in(const front::Setting& text) const;
    /// The picture that a setting names, or null.
    const Sheet* sheet_named(const front::Setting& file) const;
    /// The picture that a member names, without its key colour, or null.
    const Sheet* sheet_of(const front::Member& member, const std::string& path) const;
    /// False, with an error, if there is no such frame.
    bool has_frame(const Frames& frames, std::int64_t frame, Span span) const;

    const front::Catalogue& catalogue;
    Gallery& gallery;
    Diagnostics& diagnostics;
    int tile_size;
    Size view;
};

}  // namespace pulo::assets
