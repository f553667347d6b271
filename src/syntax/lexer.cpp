#include "syntax/lexer.hpp"

#include <utf8/unchecked.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "syntax/characters.hpp"
#include "syntax/habits.hpp"

namespace pulo::syntax {
namespace {

using Kind = Token::Kind;

constexpr std::string_view long_quote = R"(""")";
constexpr std::string_view single_symbols = "+-*/%&|^~<>=(){}[],.:!;";
constexpr auto longer_symbols = std::to_array<std::string_view>(
    {"<<", ">>", "<<=", ">>=", "<=", ">=", "==", "!=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->",
     // Only so that a message can name them.
     "&&", "||", "++", "..", "=>", "=<", "<>", "~=", "===", "=!", "!==", ":=", "**"});
constexpr std::string_view escape_letters = "nrt\\\"'";
constexpr std::string_view escape_values = "\n\r\t\\\"'";
constexpr char32_t not_utf8 = 0xFFFD;
constexpr char32_t past_the_end = 0x110000;
constexpr std::size_t tab_width = 4;
constexpr std::size_t longest_name = 200;  // in bytes

struct Character {
    char32_t value;
    std::uint32_t size;
};

Character first_character(std::string_view text) {
    if (text.empty()) return {past_the_end, 0};
    if (static_cast<unsigned char>(text[0]) < 0x80) return {static_cast<char32_t>(text[0]), 1};
    const char* at = text.data();
    std::uint32_t value = 0;
    if (utf8::internal::validate_next(at, at + text.size(), value) != utf8::internal::UTF8_OK) return {not_utf8, 1};
    return {value, static_cast<std::uint32_t>(at - text.data())};
}

/// Skips blanks, up to `most` columns of them. Returns the columns.
std::size_t skip_indent(Span& line, const Sources& sources, std::size_t most) {
    std::size_t columns = 0;
    while (columns < most) {
        const Character next = first_character(sources.text(line));
        if (plain_form(next.value) != ' ') break;
        columns += next.value == '\t' ? tab_width - columns % tab_width : 1;
        line.begin += next.size;
    }
    return columns;
}

class Lexer {
public:
    Lexer(Span stretch, const Sources& sources, Diagnostics& diagnostics)
        : rest_(stretch), text_(sources[stretch.file].text), sources_(sources), diagnostics_(diagnostics) {}

    std::vector<Token> run() {
        std::vector<Token> tokens;
        while (skip_blanks(), peek() != past_the_end && !diagnostics_.is_full()) {
            start_ = rest_.begin;
            Token token = next();
            token.span = so_far();
            token.text = composed(token.text);
            const bool blank_line =
                token.kind == Kind::line_end && (tokens.empty() || tokens.back().kind == token.kind);
            if (!blank_line) tokens.push_back(std::move(token));
            // Packed pictures in full colour may take more than a game may, and the loader counts the game's own.
            if (tokens.size() > 2 * most_tokens) {
                invalid(fmt::format("this file has more than {} words and symbols", most_tokens));
                return {};
            }
        }
        start_ = rest_.begin;
        tokens.push_back({Kind::end, so_far()});
        return tokens;
    }

private:
    std::string_view rest() const { return text_.substr(rest_.begin, rest_.end - rest_.begin); }
    Span so_far() const { return {rest_.file, start_, rest_.begin}; }
    char32_t peek() const { return plain_form(first_character(rest()).value); }

    /// The next character as it was written.
    char32_t take() {
        const Character next = first_character(rest());
        rest_.begin += next.size;
        return next.value;
    }

    bool take_if(char32_t wanted) { return peek() == wanted && take() != past_the_end; }
    bool at_line_end() const { return peek() == '\n' || peek() == past_the_end; }

    Token invalid(const std::string& message) {
        diagnostics_.error(so_far(), "{}", message);
        return {Kind::invalid};
    }

    void skip_line() {
        rest_.begin += static_cast<std::uint32_t>(
            std::find_if(rest().begin(), rest().end(), [](char c) { return c == '\n' || c == '\r'; }) - rest().begin());
    }

    /// Skips a comment of another language whole, so that its words give no further messages.
    Token foreign_comment() {
        const std::size_t close = rest().starts_with("/*") ? std::min(rest().find("*/"), rest().size() - 2) : 0;
        rest_.begin += static_cast<std::uint32_t>(close);
        skip_line();
        return invalid("a comment starts with //, and ends with its line");
    }

    Token not_saved_as_utf8() {
        skip_line();
        return invalid("this line is not UTF-8; save the file as UTF-8 in your editor");
    }

    void skip_blanks() {
        while (take_if(' ')) {
        }
        const Span before = rest_;
        if (take_if('/') && take_if('/')) {
            skip_line();
        } else {
            rest_ = before;
        }
    }

    Token next() {
        const char32_t c = peek();
        if (c == '\n') has_stray_character_ = false;
        if (take_if('\n')) return {Kind::line_end};
        if (is_letter(c)) return name();
        if (is_digit(c)) return number();
        if (c == '#' || rest().starts_with("/*")) return foreign_comment();
        if (rest().starts_with(long_quote)) return long_text();
        if (c == '"') return quoted();
        if (c == '\'') return character();
        take();
        if (c < 0x80 && single_symbols.find(static_cast<char>(c)) != std::string_view::npos) return symbol(c);
        if (c == not_utf8) return not_saved_as_utf8();
        return stray_character(c);
    }

    /// One message a line is enough.
    Token stray_character(char32_t c) {
        if (std::exchange(has_stray_character_, true)) return {Kind::invalid};
        const std::string_view advice = advice_for_character(c);
        return invalid(fmt::format("the character '{}' (U+{:04X}) has no meaning here{}{}", to_utf8(c),
                                   std::uint32_t{c}, advice.empty() ? "" : "; ", advice));
    }

    Token name() {
        Token token{Kind::name};
        for (char32_t c = peek(); is_letter(c) || is_digit(c); c = peek()) {
            utf8::unchecked::append(plain_form(take()), std::back_inserter(token.text));
        }
        if (token.text.size() > longest_name)
            return invalid(fmt::format("a name can have at most {} bytes", longest_name));
        return token;
    }

    Token symbol(char32_t first) {
        std::string text(1, static_cast<char>(first));
        const auto goes_on = [&](char32_t next) {
            if (next >= 0x80 || single_symbols.find(static_cast<char>(next)) == std::string_view::npos) return false;
            return std::count(longer_symbols.begin(), longer_symbols.end(), text + static_cast<char>(next)) > 0;
        };
        while (goes_on(peek())) text += static_cast<char>(plain_form(take()));
        return {.kind = Kind::symbol, .text = text};
    }

    std::int64_t digits(unsigned base) {
        std::int64_t value = 0;
        while (digit_value(peek()) < base || peek() == '_') {
            const unsigned digit = digit_value(plain_form(take()));
            if (digit < base) value = std::min(value * base + digit, largest_number + 1);
        }
        return value;
    }

    /// The digits after a decimal point, in 256ths.
    std::int64_t fraction() {
        double value = 0;
        double place = 256;
        while (is_digit(peek())) value += digit_value(plain_form(take())) * (place /= 10);
        return static_cast<std::int64_t>(value * 2 + 1) / 2;
    }

    Token number() {
        unsigned base = 10;
        if (take_if('0')) base = take_if('x') ? 16 : take_if('b') ? 2 : 10;
        const bool lacks_digits = base != 10 && digit_value(peek()) >= base;
        Token token{.kind = Kind::number, .number = digits(base)};
        if (token.number > largest_number) return invalid("this number is too large");
        const Span before = rest_;
        if (base == 10 && take_if('.') && is_digit(peek())) {
            token = {.kind = Kind::decimal, .number = token.number * 256 + fraction()};
        } else {
            rest_ = before;
        }
        if (!name().text.empty() || lacks_digits)
            return invalid("this is not a number, and a name cannot start with a digit");
        return token;
    }

    /// What follows a backslash, or nothing if it means nothing.
    std::string escape() {
        if (at_line_end()) return "";
        const char32_t letter = take();
        if (letter == 'x' && digit_value(peek()) < 16) {
            const unsigned high = digit_value(plain_form(take()));
            return digit_value(peek()) < 16 ? to_utf8(high * 16 + digit_value(plain_form(take()))) : "";
        }
        const std::size_t known = letter < 0x80 ? escape_letters.find(static_cast<char>(letter)) : std::string::npos;
        return known == std::string::npos ? "" : std::string(1, escape_values[known]);
    }

    /// A straight quote is closed only by a straight one, so that a text can hold curly ones.
    Token quoted() {
        const char32_t opening = take();
        const bool straight = opening == plain_form(opening);
        Token token{Kind::text};
        while (!at_line_end()) {
            const std::uint32_t at = rest_.begin;
            const char32_t c = take();
            if (straight ? c == opening : plain_form(c) == plain_form(opening)) return token;
            if (c == not_utf8) return not_saved_as_utf8();
            const std::string piece = c == '\\' ? escape() : to_utf8(c);
            if (piece.empty()) {
                diagnostics_.error({rest_.file, at, at + 1},
                                   R"(this \ means nothing; write \\ for one, or / in a path)");
            }
            token.text += piece.empty() ? text_.substr(at, rest_.begin - at) : piece;
        }
        // Braces at the end of the line were hardly meant as text.
        rest_.begin = static_cast<std::uint32_t>(text_.find_last_not_of(" {}", rest_.begin - 1) + 1);
        if (plain_form(opening) == '"') return invalid(R"(this text has no closing " on its line)");
        return invalid("this ' has no partner on its line; a comment starts with //");
    }

    Token character() {
        Token token = quoted();
        if (token.kind == Kind::invalid) return token;
        const std::u32string points = code_points(composed(token.text));
        if (points.size() != 1) return invalid("single quotes hold one character; put a text in double quotes");
        return {.kind = Kind::character, .text = token.text, .number = points[0]};
    }

    Token long_text() {
        const std::size_t close = rest().find(long_quote, long_quote.size());
        if (close == std::string_view::npos) {
            rest_.begin = rest_.end;
            return invalid(R"(this text has no closing """)");
        }
        rest_.begin += static_cast<std::uint32_t>(close + long_quote.size());
        Token token{Kind::long_text};
        for (const Span line : long_text_lines(so_far(), sources_)) {
            for (const char32_t c : code_points(sources_.text(line))) {
                if (c == not_utf8) return not_saved_as_utf8();
                token.text += to_utf8(plain_form(c) == ' ' ? ' ' : c);
            }
            token.text += '\n';
        }
        if (!token.text.empty()) token.text.pop_back();
        return token;
    }

    Span rest_;
    std::uint32_t start_ = 0;
    bool has_stray_character_ = false;  ///< on this line
    std::string_view text_;
    const Sources& sources_;
    Diagnostics& diagnostics_;
};

/// If their number is odd, the likeliest to be alone: they usually open at the end of a line, and close at its start.
std::optional<Span> odd_long_quote(Span stretch, const Sources& sources) {
    const std::string_view text = sources.text(stretch);
    std::vector<std::size_t> places;
    for (std::size_t at = 0; (at = text.find(long_quote, at)) != std::string_view::npos; at += long_quote.size()) {
        places.push_back(at);
    }
    if (places.size() % 2 == 0) return std::nullopt;
    const auto starts_line = [&](std::size_t at) {
        const std::size_t before = text.substr(0, at).find_last_not_of(" \t");
        return before == std::string_view::npos || text[before] == '\n';
    };
    std::size_t n = 0;
    while (n + 1 < places.size() && !starts_line(places[n]) && starts_line(places[n + 1])) n += 2;
    const auto begin = static_cast<std::uint32_t>(stretch.begin + places[n]);
    return Span{stretch.file, begin, static_cast<std::uint32_t>(begin + long_quote.size())};
}

std::vector<Span> split_lines(Span text, const Sources& sources) {
    std::vector<Span> lines;
    for (bool last = false; !last;) {
        const std::string_view rest = sources.text(text);
        const auto length = static_cast<std::uint32_t>(std::min(rest.find_first_of("\r\n"), rest.size()));
        lines.push_back({text.file, text.begin, text.begin + length});
        last = length == rest.size();
        text.begin += length + (rest.substr(length).starts_with("\r\n") ? 2 : 1);
    }
    return lines;
}

}  // namespace

std::vector<Token> lex(Span stretch, const Sources& sources, Diagnostics& diagnostics) {
    if (sources.text(stretch).find('\0') != std::string_view::npos) {
        diagnostics.error({stretch.file}, "this is not a plain text file; save it as UTF-8 in your editor");
        return {};
    }
    if (sources.text(stretch).starts_with("{\\rtf")) {
        diagnostics.error({stretch.file}, "this was saved as rich text; save it as plain text in your editor");
        return {};
    }
    Diagnostics found;
    std::vector<Token> tokens = Lexer(stretch, sources, found).run();
    // Past a missing """, code and texts have changed places, and whatever else was found is nonsense.
    if (const std::optional<Span> odd = found.has_errors() ? odd_long_quote(stretch, sources) : std::nullopt) {
        diagnostics.error(*odd, R"(this """ has no partner; a long text needs one at its start and one at its end)");
        return {};
    }
    for (const Diagnostic& one : found.all()) diagnostics.add(one);
    return tokens;
}

std::vector<Span> long_text_lines(Span token, const Sources& sources) {
    constexpr auto quote = static_cast<std::uint32_t>(long_quote.size());
    constexpr std::size_t unlimited = std::string::npos;
    std::vector<Span> lines = split_lines({token.file, token.begin + quote, token.end - quote}, sources);
    const auto is_blank = [&](Span line) { return skip_indent(line, sources, unlimited), line.begin == line.end; };

    // The closing quotes count towards the common indent, so that every row of a map can start with blanks.
    std::size_t indent = unlimited;
    for (std::size_t n = 1; n < lines.size(); ++n) {
        Span line = lines[n];
        if (!is_blank(line) || n + 1 == lines.size()) indent = std::min(indent, skip_indent(line, sources, unlimited));
    }
    for (std::size_t n = 1; n < lines.size(); ++n) skip_indent(lines[n], sources, indent);
    if (lines.size() > 1 && is_blank(lines.back())) lines.pop_back();
    if (is_blank(lines.front())) lines.erase(lines.begin());
    return lines;
}

}  // namespace pulo::syntax
