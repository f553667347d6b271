#include "targets/zx/scene_packer.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "assets/credits.hpp"
#include "assets/pulo_text.hpp"
#include "targets/zx/pairs.hpp"

namespace pulo::targets::zx {
namespace {

using assets::PuloText;

constexpr std::size_t page_size = 256;
constexpr std::size_t book_size = (Cell::size + 1) * page_size;  // a page of attributes, and one for each line
constexpr std::size_t most_frame_bytes = 30'000;
/// What is left at best beside the engine.
constexpr int most_map_bytes = 0x7000;

/// A sprite may give its own ink to a cell in which little else would change colour, or where it would be hard to see.
std::uint8_t attribute_in_tables(const Cell& cell) {
    constexpr std::uint8_t yields = 0x80;
    constexpr int sparse = 12;
    const bool may_yield = cell.paper <= Hue::blue && (cell.ink_pixels() <= sparse || cell.ink == Hue::blue);
    return cell.attribute() | (may_yield ? yields : 0);
}

std::size_t phase_start(const Scenery& scenery, std::size_t phase) {
    const std::size_t slot = phase * scenery.capacity;
    return slot / Scenery::slots_in_page * book_size + slot % Scenery::slots_in_page;
}

/// Plain pairs come first, and then the other still ones, so that the driver can tell them by their ids.
Bytes number_pairs(const std::vector<Pair>& pairs) {
    const auto rank = [&](std::size_t at) { return pairs[at].is_plain() ? 0 : pairs[at].is_still() ? 1 : 2; };
    Bytes order(pairs.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](auto one, auto other) { return rank(one) < rank(other); });
    Bytes ids(pairs.size());
    for (std::size_t id = 0; id < order.size(); ++id) ids[order[id]] = static_cast<std::uint8_t>(id);
    return ids;
}

void write_pair_pictures(const assets::SceneArt& art, const Scenery& scenery, const Bytes& ids, PuloText& text) {
    Bytes books(scenery.books() * book_size);
    std::vector<std::size_t> starts;
    for (std::size_t phase = 0; phase < scenery.phases(); ++phase) {
        starts.push_back(phase_start(scenery, phase));
        for (std::size_t at = 0; at < ids.size(); ++at) {
            const Cell& picture = scenery.pairs[at].pictures[phase];
            const std::size_t slot = starts.back() + ids[at];
            books[slot] = attribute_in_tables(picture);
            for (std::size_t y = 0; y < Cell::size; ++y) books[slot + (y + 1) * page_size] = picture.rows[y];
        }
    }
    credit_files(text, "tiles", art.cells, Target::zx);
    text.table("pair_pictures", "u8", books, page_size);
    text.constant("first_pair_attribute", books[0], "u8");
    text.constant("first_pair_line", books[page_size], "u8");
    text.table("phase_start", "u16", starts);
    const auto count = [&](auto test) { return std::count_if(scenery.pairs.begin(), scenery.pairs.end(), test); };
    text.constant("plain_pairs", count([](const Pair& pair) { return pair.is_plain(); }), "u8");
    text.constant("still_pairs", count([](const Pair& pair) { return pair.is_still(); }), "u8");
}

/// For each look, the looks that may stand to its right, the commonest first. The background has so many that it gets
/// a table of its own.
void write_neighbours(const Scenery& scenery, const Bytes& ids, PuloText& text) {
    constexpr std::uint8_t odd_pair = 250;
    Bytes after_background(scenery.looks.size(), odd_pair);
    std::vector<std::size_t> bounds{0};
    Bytes looks;
    Bytes pairs;
    for (std::size_t left = 0; left < scenery.looks.size(); ++left) {
        for (std::size_t at = 0; at < ids.size(); ++at) {
            const Pair& pair = scenery.pairs[at];
            if (pair.left == left && left == 0) after_background[pair.right] = ids[at];
            if (pair.left != left || left == 0) continue;
            looks.push_back(pair.right);
            pairs.push_back(ids[at]);
        }
        bounds.push_back(looks.size());
    }
    text.table("pair_after_background", "u8", after_background);
    text.table("first_neighbour", "u8", std::span(bounds).first(scenery.looks.size()));
    text.table("end_of_neighbours", "u8", std::span(bounds).subspan(1));
    text.table("neighbour_look", "u8", looks);
    text.table("neighbour_pair", "u8", pairs);
}

void write_scenery(const assets::SceneArt& art, const Scenery& scenery, PuloText& text) {
    Bytes pictures;
    for (const Cell& look : scenery.looks) {
        pictures.push_back(attribute_in_tables(look));
        pictures.insert(pictures.end(), look.rows.begin(), look.rows.end());
    }
    text.constant("scroll_step", scenery.step, "u8");
    text.table("cell_look", "u8", scenery.cell_look);
    credit_files(text, "tiles", art.cells, Target::zx);
    text.table("look_pictures", "u8", pictures);
    const Bytes ids = number_pairs(scenery.pairs);
    write_pair_pictures(art, scenery, ids, text);
    write_neighbours(scenery, ids, text);
}

/// The part of a sprite that is stored: whole steps across, and never empty.
assets::Rectangle stored_part(const Sprite& sprite, int step) {
    assets::Rectangle part;
    for (int y = 0; y < sprite.height; ++y) {
        for (int x = 0; x < sprite.width; ++x) {
            if (sprite.at(x, y) != Dot::clear) part = united(part, {x / step * step, y, step, 1});
        }
    }
    return part.empty() ? assets::Rectangle{0, 0, step, 1} : part;
}

/// See `lib/drivers/zx/scene/sprites.pulo`.
void append_columns(const Sprite& sprite, assets::Rectangle part, int phase, Bytes& lines) {
    for (int left = part.x - phase; left < part.right(); left += Cell::size) {
        for (int y = part.y; y < part.bottom(); ++y) {
            int over_ink = 0;
            int over_paper = 0;
            for (int x = left; x < left + Cell::size; ++x) {
                over_ink = over_ink * 2 + (sprite.at(x, y) != Dot::dark ? 1 : 0);
                over_paper = over_paper * 2 + (sprite.at(x, y) == Dot::lit ? 1 : 0);
            }
            lines.insert(lines.end(), {low_byte(over_ink), low_byte(over_paper)});
        }
    }
}

struct FrameTables {
    Bytes lines;
    std::vector<std::size_t> starts{0};
    std::map<std::string, std::vector<int>> by_frame{{"frame_left", {}},   {"frame_right", {}}, {"frame_top", {}},
                                                     {"frame_bottom", {}}, {"frame_width", {}}, {"frame_height", {}},
                                                     {"frame_ink", {}}};
};

FrameTables shift_frames(const Look& look, int step) {
    FrameTables tables;
    for (const auto& [sprite, ink] : look.frames) {
        const assets::Rectangle part = stored_part(sprite, step);
        tables.by_frame["frame_left"].push_back(part.x);
        tables.by_frame["frame_right"].push_back(std::max(0, sprite.width - part.right()));
        tables.by_frame["frame_top"].push_back(part.y);
        tables.by_frame["frame_bottom"].push_back(sprite.height - part.bottom());
        tables.by_frame["frame_width"].push_back(part.width);
        tables.by_frame["frame_height"].push_back(part.height);
        tables.by_frame["frame_ink"].push_back(static_cast<int>(ink));
        for (int phase = 0; phase < Cell::size; phase += step) {
            append_columns(sprite, part, phase, tables.lines);
            tables.starts.push_back(tables.lines.size());
        }
    }
    return tables;
}

void write_frames(const assets::SceneArt& art, const FrameTables& tables, int step, PuloText& text) {
    text.constant("sprite_step", step, "u8");
    credit_files(text, "pictures", art.frames, Target::zx);
    text.table("frame_lines", "u8", tables.lines, 2);
    text.table("frame_start", "u16", tables.starts);
    for (const auto& [name, values] : tables.by_frame) text.table(name, "u8", values);

    Bytes mirrored(page_size);
    for (std::size_t byte = 1; byte < page_size; ++byte) {
        mirrored[byte] = static_cast<std::uint8_t>(mirrored[byte / 2] / 2 | byte % 2 << 7);
    }
    text.table("mirrored_bytes", "u8", mirrored, page_size);
}

void write_glyphs(const std::vector<assets::Glyph>& glyphs, PuloText& text) {
    Bytes rows;
    Bytes ids;
    for (const assets::Glyph& glyph : glyphs) {
        ids.resize(glyph.character - std::size_t{' '});
        ids.push_back(static_cast<std::uint8_t>(rows.size() / Cell::size));
        rows.insert(rows.end(), glyph.rows.begin(), glyph.rows.end());
    }
    assets::credit(text, {"tiles", "font", 1});
    text.table("glyph_rows", "u8", rows);
    text.table("character_glyph", "u8", ids);
}

/// The tape takes whatever lies in the screen's memory as its loading screen.
void write_loading_screen(const Bytes& screen, PuloText& text) {
    constexpr std::size_t bytes_in_line = 32;
    text.line(fmt::format(R"(asm function loading_picture() at {} """)", screen_start));
    for (std::size_t at = 0; at < screen.size(); at += bytes_in_line) {
        std::string line = "    db " + std::to_string(screen[at]);
        for (std::size_t next = at + 1; next < at + bytes_in_line; ++next) line += ", " + std::to_string(screen[next]);
        text.line(line);
    }
    text.line(R"(    """)");
}

}  // namespace

std::string pack_scene(const assets::SceneArt& art, Diagnostics& diagnostics) {
    const int step = art.spectrum_step == 4 ? 4 : 2;
    check_map_size(art, most_map_bytes, "a Spectrum", diagnostics);
    const Look look = convert_scene(art, diagnostics);
    const Scenery scenery = choose_pairs(art, look, step);
    FrameTables frames = shift_frames(look, step);
    if (frames.lines.size() > most_frame_bytes) {
        diagnostics.error(art.frames.back().common.origin.span,
                          "the game's {} frames need {} bytes on a Spectrum, and the most is {}; use fewer or smaller "
                          "frames",
                          art.frames.size(), frames.lines.size(), most_frame_bytes);
        frames = shift_frames({}, step);
    }

    PuloText text;
    write_scenery(art, scenery, text);
    write_frames(art, frames, step, text);
    write_glyphs(art.glyphs, text);
    if (art.loading_screen) write_loading_screen(convert_screen(*art.loading_screen, diagnostics), text);
    return text.text();
}

}  // namespace pulo::targets::zx
