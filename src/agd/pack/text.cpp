// The font keeps only the characters that the game can print, and messages are stored as places in it.
#include <algorithm>
#include <map>

#include "agd/font.hpp"
#include "agd/pack/packing.hpp"
#include "assets/credits.hpp"
#include "base/table.hpp"
#include "base/text.hpp"

namespace pulo::agd {
namespace {

constexpr std::uint8_t absent_glyph = 253;
constexpr std::uint8_t line_break = 254;
constexpr std::uint8_t message_end = 255;

class Font {
public:
    explicit Font(Packing& packing) {
        const front::Setting& path = packing.setting("font");
        sheet_ = path.text.empty() ? own_font() : packing.read_picture(path);
        paper_ = path.text.empty() ? sheet_.at(0, 0) : paper_of(sheet_);
        if (sheet_.empty() || (sheet_.width == sheet_columns * cell_side && sheet_.height % cell_side == 0)) return;
        packing.diagnostics.error(path.span, "'{}' is {} by {} pixels; make it rows of {} characters, each {} by {}",
                                  path.text, sheet_.width, sheet_.height, sheet_columns, cell_side, cell_side);
    }

    /// Beyond ASCII, a cell that is blank is no character.
    bool has(char32_t character) const {
        if (!fits_a_font(character)) return false;
        return character <= no_break_space || pattern_of(character) != Bytes(cell_side);
    }

    std::u32string characters() const {
        std::u32string result;
        for (char32_t character = ' '; character < first_beyond_latin1; ++character) {
            if (has(character)) result += character;
        }
        return result;
    }

    /// A glyph that no other character shares, for one that the library has to know by its place. These come first.
    std::uint8_t reserve(char32_t character) {
        patterns_.push_back(pattern_of(character));
        return glyphs_[character] = low_byte(reserved_++);
    }

    std::uint8_t glyph(char32_t character) {
        const auto [entry, is_new] = glyphs_.try_emplace(character);
        if (is_new) entry->second = share(pattern_of(character));
        return entry->second;
    }

    std::uint8_t share(const Bytes& pattern) {
        const auto found = std::find(patterns_.begin() + reserved_, patterns_.end(), pattern);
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
    Bytes pattern_of(char32_t character) const { return ink_bits(sheet_, font_cell(character), paper_); }

    assets::Image sheet_;
    assets::Colour paper_;
    std::ptrdiff_t reserved_ = 0;  ///< how many of the first glyphs
    std::map<char32_t, std::uint8_t> glyphs_;
    std::vector<Bytes> patterns_;
};

/// By character from the space on: all of ASCII, and for `print` whatever else the game's texts hold.
Bytes glyphs_by_character(const Packing& packing, Font& font) {
    Bytes glyphs;
    for (char32_t character = ' '; character < first_beyond_ascii; ++character) glyphs.push_back(font.glyph(character));
    if (!packing.uses({"print"})) return glyphs;
    for (const char32_t character : packing.catalogue.characters) {
        if (character < first_beyond_ascii || !font.has(character)) continue;
        glyphs.resize(character - ' ', font.share(Bytes(cell_side)));
        glyphs.push_back(font.glyph(character));
    }
    return glyphs;
}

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
    packing.out.table("character_glyphs", "u8", prints_any ? glyphs_by_character(packing, font) : Bytes());
}

Bytes encode_message(Packing& packing, const front::Setting& text, Font& font) {
    Bytes glyphs;
    for (const char32_t character : code_points(text.text)) {
        if (character != '\n' && !font.has(character)) {
            packing.diagnostics.error(text.span, "the game's font has no '{}' (U+{:04X}); {}", to_utf8(character),
                                      std::uint32_t{character},
                                      fits_a_font(character) ? "draw it at its place in Latin-1" : "use another");
            break;
        }
        glyphs.push_back(character == '\n' ? line_break : font.glyph(character));
    }
    glyphs.push_back(message_end);
    return glyphs;
}

/// Adds a message to the table and gives its start. One that is an earlier message, or its end, shares those bytes.
int add_message(Bytes& glyphs, const Bytes& own) {
    for (auto end = glyphs.begin(); end != glyphs.end();) {
        end = std::find(end, glyphs.end(), message_end) + 1;
        const std::ptrdiff_t start = end - glyphs.begin() - std::ssize(own);
        if (start >= 0 && std::equal(own.begin(), own.end(), glyphs.begin() + start)) return static_cast<int>(start);
    }
    glyphs.insert(glyphs.end(), own.begin(), own.end());
    return static_cast<int>(glyphs.size() - own.size());
}

void number_message(Packing& packing, const front::Member& message, Bytes& by_number) {
    const front::Setting& given = message.settings.at("number");
    if (given.number < 0) return;
    const std::size_t number = index(given.number);
    if (number > most_things || (number < by_number.size() && by_number[number] != 0)) {
        return packing.diagnostics.error(
            given.span, "each message needs a number of its own, from 0 to {}; change this one", most_things);
    }
    by_number.resize(std::max(by_number.size(), number + 1));
    by_number[number] = message.id;
}

void pack_messages(Packing& packing, Font& font) {
    Bytes glyphs{message_end};
    Bytes by_number;
    std::vector<int> starts{0};
    for (const front::Member& message : packing.members("message")) {
        const Bytes own = encode_message(packing, message.settings.at("text"), font);
        if (!packing.has_room_for(glyphs.size() + own.size(), "messages", message.span)) break;
        starts.push_back(add_message(glyphs, own));
        number_message(packing, message, by_number);
    }
    assets::credit(packing.out, {"text", "messages", 1});
    packing.out.table("message_glyphs", "u8", glyphs);
    packing.narrowest_table("message_starts", starts);
    packing.out.table("numbered_messages", "u8", by_number);
}

}  // namespace

std::u32string pack_text(Packing& packing) {
    Font font(packing);
    pack_special_glyphs(packing, font);
    pack_messages(packing, font);
    assets::credit(packing.out, {"text", "font", 1});
    packing.out.table("glyph_patterns", "u8", font.bytes());
    return font.characters();
}

}  // namespace pulo::agd
