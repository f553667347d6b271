#include "targets/host/scene_packer.hpp"

#include <fmt/core.h>

#include "assets/pulo_text.hpp"

namespace pulo::targets::host {
namespace {

std::string image_table(const std::string& name, const assets::Image& image) {
    std::vector<int> words{image.width, image.height};
    std::vector<assets::Colour> colours;
    for (const assets::Colour pixel : image.pixels) {
        const auto found = std::find(colours.begin(), colours.end(), pixel);
        words.push_back(static_cast<int>(found - colours.begin()));
        if (found == colours.end()) colours.push_back(pixel);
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
