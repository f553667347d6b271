#include "agd/read/lexer.hpp"

#include <utf8/unchecked.h>

#include <algorithm>
#include <set>

#include "agd/font.hpp"
#include "base/text.hpp"
#include "syntax/characters.hpp"

namespace pulo::agd {
namespace {

using syntax::digit_value;
using syntax::is_digit;
using syntax::plain_form;

constexpr int largest_number = 1 << 24;
constexpr char32_t not_utf8 = 0xFFFD;
constexpr char32_t end_of_file = 0x110000;
constexpr std::size_t longest_encoding = 4;

bool is_plain_letter(char32_t character) { return capital(character) >= 'A' && capital(character) <= 'Z'; }
bool is_sign(char32_t character) { return character >= '<' && character <= '>'; }

class Lexer {
public:
    Lexer(FileId file, std::string_view source, std::vector<Message>& messages, Diagnostics& diagnostics)
        : file_(file), source_(source), messages_(messages), diagnostics_(diagnostics) {
        move_to(0);
    }

    LexedFile run() {
        LexedFile result;
        for (; current_ != end_of_file; start_ = at_) {
            if (current_ == ';') {
                result.comments.push_back(comment());
            } else if (auto token = next()) {
                token->span = span();
                result.tokens.push_back(*token);
            }
        }
        result.tokens.push_back({.span = span()});
        return result;
    }

private:
    Span span_from(std::size_t begin) const {
        return {file_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at_)};
    }
    Span span() const { return span_from(start_); }

    void move_to(std::size_t place) {
        at_ = place;
        size_ = at_ < source_.size() ? 1 : 0;
        written_ = size_ == 0 ? end_of_file : static_cast<std::uint8_t>(source_[at_]);
        if (size_ != 0 && written_ >= first_beyond_ascii) {
            written_ = code_points(source_.substr(at_, longest_encoding)).front();
            if (written_ != not_utf8) size_ = to_utf8(written_).size();
        }
        current_ = plain_form(written_);
    }

    char32_t take() {
        const char32_t taken = current_;
        move_to(at_ + size_);
        return taken;
    }

    bool take_if(char32_t wanted) {
        if (current_ != wanted) return false;
        take();
        return true;
    }

    std::optional<Token> next() {
        if (is_digit(current_)) return number(10);
        if (take_if('$')) return number(16);
        if (is_plain_letter(current_)) return name();
        if (is_sign(current_)) return sign();
        if (current_ == '"') return message();
        if (take_if('\'')) return character();
        skip_space();
        return std::nullopt;
    }

    /// Warns only where the author must have meant more than a space.
    void skip_space() {
        const char32_t skipped = take();
        if (skipped >= first_beyond_ascii) {
            report_lacking(skipped, span(), "MPAGD's language has no");
        } else if (skipped == '!' && current_ == '=') {
            diagnostics_.warning(span(), "MPAGD skips this '!', which leaves '='; write <> for \"is not\"");
        } else if (skipped == '-' && is_digit(current_)) {
            diagnostics_.warning(span(), "MPAGD skips this minus sign; use SUBTRACT, or write 255 for -1, and so on");
        }
    }

    /// Only the first of each character is reported.
    void report_lacking(char32_t character, Span where, std::string_view lack) {
        if (!reported_.insert(character).second) return;
        if (character == not_utf8) {
            diagnostics_.warning(where, "characters that are not in UTF-8 count as spaces; save the file as UTF-8");
        } else {
            diagnostics_.warning(where, "{} '{}' (U+{:04X}), so it counts as a space; replace it everywhere", lack,
                                 to_utf8(character), std::uint32_t{character});
        }
    }

    Comment comment() {
        take();
        const std::size_t first = at_;
        move_to(std::min(source_.find_first_of("\r\n", at_), source_.size()));
        std::string text = printable(source_.substr(first, at_ - first));
        text.erase(text.find_last_not_of(' ') + 1);
        return {text.starts_with(' ') || text.empty() ? text : " " + text, span()};
    }

    /// One that is too large stays so, and keeps its low bits.
    Token number(unsigned base) {
        unsigned value = 0;
        while (digit_value(current_) < base) {
            value = value * base + digit_value(take());
            if (value >= largest_number) value = largest_number | low_word(value);
        }
        return {Token::Kind::number, static_cast<int>(value)};
    }

    /// A quote that no other follows after one character is a space.
    std::optional<Token> character() {
        const std::size_t first = at_;
        const char32_t value = written_ < first_beyond_ascii ? written_ : current_;
        take();
        if (!take_if('\'')) {
            move_to(first);
            return std::nullopt;
        }
        if (value < first_beyond_latin1) return Token{Token::Kind::number, static_cast<int>(value)};
        report_lacking(value, span(), "no font has");
        return Token{Token::Kind::number, ' '};
    }

    /// A digit belongs to a word only if MPAGD spells it so: `FIRE2` is one token, and `SPAWN2` is two.
    Token name() {
        std::string spelling;
        while (is_plain_letter(current_)) spelling += static_cast<char>(capital(take()));
        const Word* found = longest_word(spelling, is_digit(current_));
        if (found == nullptr) return {Token::Kind::unknown};
        return {found->role == Role::constant ? Token::Kind::number : Token::Kind::word, found->value, found};
    }

    Token sign() {
        const std::string first{static_cast<char>(take())};
        return {Token::Kind::word, 0, longest_word(first, is_sign(current_))};
    }

    /// Takes the current character too, if it may join the spelling and that makes a word.
    const Word* longest_word(const std::string& spelling, bool may_join) {
        const Word* longer = may_join ? find_word(spelling + static_cast<char>(current_)) : nullptr;
        if (longer == nullptr) return find_word(spelling);
        take();
        return longer;
    }

    /// An empty text is no token, and two quotes are one. Curly quotes close only a text that one of them opened.
    std::optional<Token> message() {
        const bool straight = written_ == '"';
        take();
        const Span opening = span();
        std::string text;
        while (current_ != end_of_file) {
            if ((straight ? written_ : current_) == '"') {
                take();
                if (text.empty()) return std::nullopt;
                if (written_ != '"') {
                    messages_.push_back({std::move(text), span()});
                    return Token{Token::Kind::text, static_cast<int>(messages_.size() - 1)};
                }
            }
            text += to_utf8(take_printed());
        }
        diagnostics_.error(opening, "this text never ends; close it with one \"");
        return std::nullopt;
    }

    /// Every kind of line end is a line break, and what no font has is a space.
    char32_t take_printed() {
        const std::size_t first = at_;
        const bool is_return = written_ == '\r';
        const char32_t character = take();
        if (is_return && written_ == '\n') take();
        if (character == '\n' || fits_a_font(character)) return character;
        if (character >= first_beyond_ascii) report_lacking(character, span_from(first), "no font has");
        return ' ';
    }

    FileId file_;
    std::string_view source_;
    std::vector<Message>& messages_;
    Diagnostics& diagnostics_;
    std::set<char32_t> reported_;

    std::size_t start_ = 0;  ///< of the token
    std::size_t at_ = 0;     ///< the place of the current character
    std::size_t size_ = 0;   ///< its bytes
    char32_t written_ = 0;   ///< as the file has it
    char32_t current_ = 0;   ///< its plain form
};

std::string from_utf16(ByteView bytes, bool big_endian) {
    std::u16string units;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        units += static_cast<char16_t>(big_endian ? bytes[at] << 8 | bytes[at + 1] : bytes[at + 1] << 8 | bytes[at]);
    }
    units += u"  ";  // the library reads on after half of a surrogate pair
    std::string text;
    utf8::unchecked::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    return text;
}

}  // namespace

std::string decode_source(std::string bytes) {
    const bool big_endian = bytes.starts_with("\xFE\xFF");
    if (big_endian || bytes.starts_with("\xFF\xFE")) bytes = from_utf16(as_bytes(bytes).subspan(2), big_endian);
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    return valid_utf8(bytes) == bytes ? composed(bytes) : bytes;
}

LexedFile lex(FileId file, std::string_view source, std::vector<Message>& messages, Diagnostics& diagnostics) {
    return Lexer(file, source, messages, diagnostics).run();
}

std::string spelling_of(std::string_view written) {
    std::string spelling;
    for (const char32_t character : code_points(written)) spelling += to_utf8(capital(plain_form(character)));
    return spelling;
}

}  // namespace pulo::agd
