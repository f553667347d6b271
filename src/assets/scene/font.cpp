#include "assets/scene/font.hpp"

#include <set>

#include "base/text.hpp"

namespace pulo::assets {
namespace {

constexpr std::string_view own_font = "art/font.png";
constexpr int first_character = ' ';
constexpr int no_break_space = 0xA0;
constexpr int character_count = 256 - first_character;

/// Ink is whatever is solid and stands out from the paper, which is the colour of the space.
Glyph glyph_in(const Image& image, Colour paper, int character) {
    constexpr int least_contrast = 48;
    Glyph glyph{low_byte(character)};
    for (int y = 0; y < cell_size; ++y) {
        for (int x = 0; x < cell_size; ++x) {
            const Colour pixel = image.at(x, y);
            const bool stands_out =
                !paper.is_solid() || std::abs(pixel.brightness() - paper.brightness()) >= least_contrast;
            if (pixel.is_solid() && stands_out) glyph.rows[static_cast<std::size_t>(y)] |= low_byte(0x80 >> x);
        }
    }
    return glyph;
}

std::set<char32_t> characters_in_use(const Stage& stage, std::span<const MapText> texts) {
    std::u32string wanted = U" 0123456789" + stage.catalogue.characters;
    wanted += code_points(setting(stage.catalogue.settings, "title").text);
    for (const front::Member& level : stage.family("level")) wanted += code_points(setting(level, "name").text);
    for (const MapText& text : texts) wanted += text.characters;
    return {wanted.begin(), wanted.end()};
}

const Sheet* font_sheet(const Stage& stage) {
    const front::Setting& file = setting(stage.catalogue.settings, "font");
    const Sheet* sheet = stage.sheet_named(file);
    if (sheet != nullptr) {
        if (sheet->art.width() % cell_size == 0 && sheet->art.height() % cell_size == 0) return sheet;
        stage.diagnostics.error(file.span, "'{}' is {} by {} pixels; a font must be made of characters of 8 by 8",
                                file.text, sheet->art.width(), sheet->art.height());
    }
    return stage.gallery.sheet(fmt::format("{}{}", front::library_prefix, own_font), {});
}

}  // namespace

Font read_font(const Stage& stage, std::span<const MapText> texts) {
    const Sheet* sheet = font_sheet(stage);
    if (sheet == nullptr) return {U" ", {Glyph{' '}}};
    const Frames drawn{&sheet->art, {cell_size, cell_size}};
    const Colour paper = sheet->art.common.image.at(0, 0);
    const std::set<char32_t> wanted = characters_in_use(stage, texts);

    Font font{U"\n"};
    for (int n = 0; n < std::min(drawn.count(), character_count); ++n) {
        const Glyph glyph = glyph_in(drawn[n].common.image, paper, first_character + n);
        const bool is_space = glyph.character == ' ' || glyph.character == no_break_space;
        if (glyph.rows == Glyph{}.rows && !is_space) continue;
        font.characters += glyph.character;
        if (wanted.contains(glyph.character)) font.in_use.push_back(glyph);
    }
    // Numbers are printed without any text that the compiler could check.
    if (font.characters.find(U"0123456789") == std::u32string::npos) {
        stage.diagnostics.error(setting(stage.catalogue.settings, "font").span,
                                "this font lacks a digit; its characters start with the space, so '0' is the 17th");
    }
    for (const auto& [characters, span] : texts) {
        const std::size_t at = characters.find_first_not_of(font.characters);
        if (at == std::u32string::npos) continue;
        stage.diagnostics.error(span, "the game's font has no '{}' (U+{:04X}); change this text in Tiled",
                                to_utf8(characters[at]), static_cast<std::uint32_t>(characters[at]));
    }
    return font;
}

}  // namespace pulo::assets
