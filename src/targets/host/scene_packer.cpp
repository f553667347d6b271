#include "targets/host/scene_packer.hpp"

#include <fmt/core.h>

#include <bit>
#include <map>

#include "assets/pulo_text.hpp"

namespace pulo::targets::host {
namespace {

constexpr int word_bits = 16;

std::string image_table(const std::string& name, const assets::Image& image) {
    std::vector<assets::Colour> colours;
    std::map<assets::Colour, int> known;
    std::vector<int> numbers;
    for (const assets::Colour pixel : image.pixels) {
        const auto [entry, is_new] = known.try_emplace(pixel, static_cast<int>(colours.size()));
        numbers.push_back(entry->second);
        if (is_new) colours.push_back(pixel);
    }
    const int bits = std::max(static_cast<int>(std::bit_width(colours.size() - 1)), 1);
    std::vector<int> words{image.width, image.height, bits};
    int shift = word_bits;
    for (const int number : numbers) {
        if (shift + bits > word_bits) {
            words.push_back(0);
            shift = 0;
        }
        words.back() |= number << shift;
        shift += bits;
    }
    for (const assets::Colour colour : colours) {
        words.insert(words.end(), {colour.red | colour.green << 8, colour.blue | colour.alpha << 8});
    }
    assets::PuloText table;
    table.table(name, "u16", words);
    return "export " + table.text();
}

}  // namespace

std::string pack_scene(const assets::SceneArt& art) {
    std::string text;
    for (std::size_t id = 0; id < art.cells.size(); ++id) {
        text += image_table(fmt::format("scene_cell_{}", id), art.cells[id].common.image);
    }
    for (std::size_t id = 0; id < art.frames.size(); ++id) {
        text += image_table(fmt::format("scene_frame_{}", id), art.frames[id].common.image);
    }
    assets::Image colours(2, 1);
    colours.pixels = {art.text_paper, art.text_ink};
    text += image_table("scene_text_colours", colours);

    Bytes glyphs;
    for (const assets::Glyph& glyph : art.glyphs) {
        glyphs.push_back(glyph.character);
        glyphs.insert(glyphs.end(), glyph.rows.begin(), glyph.rows.end());
    }
    assets::PuloText font;
    font.table("scene_font", "u8", glyphs);
    return text + "export " + font.text();
}

}  // namespace pulo::targets::host
