// The font keeps only the characters that the game can print, and messages are stored as places in it.
#include <algorithm>

#include "agd/pack/packing.hpp"
#include "assets/credits.hpp"
#include "assets/png.hpp"
#include "base/table.hpp"
#include "base/text.hpp"
#include "library/library.hpp"

namespace pulo::agd {
namespace {

constexpr std::uint8_t absent_glyph = 253;
constexpr std::uint8_t line_break = 254;
constexpr std::uint8_t message_end = 255;

class Font {
public:
    explicit Font(Packing& packing) {
        const front::Setting& path = packing.setting("font");
        sheet_ = path.text.empty() ? assets::read_png(library_file("art/font.png").value()).value()
                                   : packing.read_picture(path);
        paper_ = path.text.empty() ? sheet_.at(0, 0) : paper_of(sheet_);
        if (sheet_.empty() || (sheet_.width == sheet_columns * cell_side && sheet_.height % cell_side == 0)) return;
        packing.diagnostics.error(path.span, "'{}' is {} by {} pixels; make it rows of {} characters, each {} by {}",
                                  path.text, sheet_.width, sheet_.height, sheet_columns, cell_side, cell_side);
    }

    /// A glyph that no other character shares, for one that the library has to know by its place.
    std::uint8_t reserve(char32_t character) {
        patterns_.push_back(pattern_of(character));
        reserved_ += character;
        return static_cast<std::uint8_t>(patterns_.size() - 1);
    }

    std::uint8_t glyph(char32_t character) {
        const std::size_t place = reserved_.find(character);
        return place == std::u32string::npos ? share(pattern_of(character)) : static_cast<std::uint8_t>(place);
    }

    std::uint8_t share(const Bytes& pattern) {
        const auto found = std::find(patterns_.begin() + std::ssize(reserved_), patterns_.end(), pattern);
        const std::uint8_t place = low_byte(found - patterns_.begin());
        if (found == patterns_.end()) patterns_.push_back(pattern);
        return place;
    }

    Bytes bytes() const {
        Bytes result;
        for (const Bytes& pattern : patterns_) result.insert(result.end(), pattern.begin(), pattern.end());
        return result;
    }

private:
    Bytes pattern_of(char32_t character) const { return ink_bits(sheet_, sheet_cell(character - ' '), paper_); }

    assets::Image sheet_;
    assets::Colour paper_;
    std::u32string reserved_;  ///< the characters of the first glyphs
    std::vector<Bytes> patterns_;
};

bool is_in_font(char32_t character) { return character >= ' ' && character < ' ' + font_characters; }

void pack_special_glyphs(Packing& packing, Font& font) {
    if (packing.uses({"display", "display_seconds", "show_score", "show_high_score", "show_bonus"})) {
        for (const char32_t digit : std::u32string_view(U"0123456789")) font.reserve(digit);
    }
    const bool has_menus = packing.uses({"menu", "inventory"});
    const bool prints_any = packing.uses({"print", "print_character"});
    packing.out.constant("message_end", message_end, "u8");
    packing.out.constant("line_break", line_break, "u8");
    packing.out.constant("comma_glyph", has_menus ? font.reserve(',') : absent_glyph, "u8");
    packing.out.constant("space_glyph", has_menus || packing.uses({"ticker"}) ? font.glyph(' ') : absent_glyph, "u8");
    const bool needs_blank = prints_any || packing.uses({"clear_window"});
    packing.out.constant("blank_glyph", needs_blank ? font.share(Bytes(cell_side)) : absent_glyph, "u8");
    Bytes glyphs;
    for (char32_t character = ' '; prints_any && is_in_font(character); ++character) {
        glyphs.push_back(font.glyph(character));
    }
    packing.out.table("character_glyphs", "u8", glyphs);
}

Bytes encode_message(Packing& packing, const front::Setting& text, Font& font) {
    Bytes glyphs;
    for (const char32_t character : code_points(text.text)) {
        if (character != '\n' && !is_in_font(character)) {
            packing.diagnostics.error(text.span, "an MPAGD font has only ASCII, and so no '{}'; use another",
                                      printable(to_utf8(character)));
            break;
        }
        glyphs.push_back(character == '\n' ? line_break : font.glyph(character));
    }
    glyphs.push_back(message_end);
    return glyphs;
}

/// A message that is the same as an earlier one, or as its end, shares its bytes.
void pack_messages(Packing& packing, Font& font) {
    Bytes glyphs{message_end};
    Bytes by_number;
    std::vector<int> starts{0};
    for (const front::Member& message : packing.members("message")) {
        const Bytes own = encode_message(packing, message.settings.at("text"), font);
        const auto found = std::search(glyphs.begin(), glyphs.end(), own.begin(), own.end());
        starts.push_back(static_cast<int>(found - glyphs.begin()));
        if (found == glyphs.end()) glyphs.insert(glyphs.end(), own.begin(), own.end());
        const std::int64_t number = message.settings.at("number").number;
        if (number < 0 || number > 0xFF) continue;
        by_number.resize(std::max(by_number.size(), index(number) + 1));
        by_number[index(number)] = message.id;
    }
    assets::credit(packing.out, {"text", "messages", 1});
    packing.out.table("message_glyphs", "u8", glyphs);
    packing.narrowest_table("message_starts", starts);
    packing.out.table("numbered_messages", "u8", by_number);
}

}  // namespace

void pack_text(Packing& packing) {
    Font font(packing);
    pack_special_glyphs(packing, font);
    pack_messages(packing, font);
    assets::credit(packing.out, {"text", "font", 1});
    packing.out.table("glyph_patterns", "u8", font.bytes());
}

}  // namespace pulo::agd
