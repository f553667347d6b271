#include "asm/tokens.hpp"

#include <charconv>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"

namespace pulo::assembly {
namespace {

constexpr std::string_view blanks = " \t\r";
constexpr std::string_view marks[] = {"::", "<<", ">>", "<=", ">=", "==", "!=", ":", ",", "(", ")", "+", "-",
                                      "*",  "/",  "%",  "&",  "|",  "^",  "~",  "!", "<", ">", "$", "="};
constexpr std::pair<std::string_view, int> number_prefixes[] = {{"0x", 16}, {"$", 16}, {"0b", 2}, {"", 10}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.';
}

std::string_view take(std::string_view& text, std::size_t count) {
    const std::string_view taken = text.substr(0, count);
    text.remove_prefix(taken.size());
    return taken;
}

std::string_view take_word(std::string_view& text) {
    std::size_t length = 1;
    while (length < text.size() && is_word_character(text[length])) ++length;
    return take(text, lower_case(text.substr(0, 3)) == "af'" ? 3 : length);
}

Result<Token> number_token(std::string_view word) {
    std::string digits = lower_case(word);
    std::erase(digits, '_');
    for (const auto& [prefix, base] : number_prefixes) {
        if (!digits.starts_with(prefix)) continue;
        std::int32_t value = 0;
        const char* const end = digits.data() + digits.size();
        const auto [stop, error] = std::from_chars(digits.data() + prefix.size(), end, value, base);
        if (error == std::errc() && stop == end) return Token{Token::Kind::value, "", number(value)};
    }
    return failure(fmt::format("'{}' is not a number; write 200, 0xC8 or 0b11001000", word));
}

Result<Token> quoted_token(std::string_view& text) {
    const char quote = text[0];
    const std::size_t close = text.find(quote, 1);
    if (close == std::string_view::npos) return failure(fmt::format("this {} is never closed", quote));
    const std::string_view contents = take(text, close + 1).substr(1, close - 1);
    if (quote == '"') return Token{Token::Kind::text, std::string(contents)};
    if (contents.size() != 1) return failure("there must be one character between ' and '");
    return Token{Token::Kind::value, "", number(static_cast<std::uint8_t>(contents[0]))};
}

Result<Token> take_token(std::string_view& text) {
    const char first = text[0];
    const bool is_hexadecimal = first == '$' && text.size() > 1 && is_word_character(text[1]);
    if (is_digit(first) || is_hexadecimal) return number_token(take_word(text));
    if (is_word_character(first)) return Token{Token::Kind::word, std::string(take_word(text))};
    if (first == '"' || first == '\'') return quoted_token(text);
    for (const std::string_view mark : marks) {
        if (text.starts_with(mark)) return Token{Token::Kind::mark, std::string(take(text, mark.size()))};
    }
    return failure(fmt::format("'{}' has no meaning in assembly", to_utf8(code_points(text.substr(0, 4))[0])));
}

/// Gathers tokens from the pieces, while it walks down the lines of the file that they came from.
class LineReader {
public:
    LineReader(Span span, const Sources& sources, Diagnostics& diagnostics)
        : file_(span.file), position_(span.begin), diagnostics_(diagnostics) {
        if (file_ != FileId::none) file_text_ = sources[file_].text;
    }

    void add(SymbolId symbol) {
        if (!skipping_) tokens_.push_back({Token::Kind::value, "", address_of(symbol)});
    }

    void add(std::string_view text) {
        for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
            add_within_line(take(text, end + 1).substr(0, end));
            end_line();
        }
        add_within_line(text);
    }

    std::vector<Line> finish() {
        end_line();
        return std::move(lines_);
    }

private:
    void add_within_line(std::string_view text) {
        while (!skipping_) {
            take(text, text.find_first_not_of(blanks));
            if (text.empty()) return;
            skipping_ = text[0] == ';';
            if (skipping_) return;
            if (auto token = take_token(text)) {
                tokens_.push_back(std::move(*token));
            } else {
                diagnostics_.error(line_span(), "{}", token.error());
                tokens_.clear();
                skipping_ = true;
            }
        }
    }

    Span line_span() const {
        const std::size_t end = std::min(file_text_.find('\n', position_), file_text_.size());
        const std::size_t begin = std::min(file_text_.find_first_not_of(blanks, position_), end);
        return {file_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
    }

    void end_line() {
        const Span span = line_span();
        if (!tokens_.empty()) lines_.push_back({std::exchange(tokens_, {}), span});
        position_ = span.end + 1;
        skipping_ = false;
    }

    FileId file_;
    std::string_view file_text_;
    std::size_t position_;
    Diagnostics& diagnostics_;
    std::vector<Line> lines_;
    std::vector<Token> tokens_;
    bool skipping_ = false;  ///< the rest of the line is a comment, or follows an error
};

}  // namespace

std::vector<Line> read_lines(std::span<const Piece> text, Span span, const Sources& sources, Diagnostics& diagnostics) {
    LineReader reader(span, sources, diagnostics);
    for (const Piece& piece : text) std::visit([&](const auto& part) { reader.add(part); }, piece);
    return reader.finish();
}

std::vector<Tokens> split_at_commas(Tokens tokens) {
    std::vector<Tokens> parts;
    std::size_t start = 0;
    for (std::size_t n = 0; n <= tokens.size() && !tokens.empty(); ++n) {
        if (n < tokens.size() && !tokens[n].is(",")) continue;
        parts.push_back(tokens.subspan(start, n - start));
        start = n + 1;
    }
    return parts;
}

bool is_bracketed(Tokens tokens) {
    int depth = 0;
    for (std::size_t n = 0; n < tokens.size(); ++n) {
        if (tokens[n].is("(")) ++depth;
        if (tokens[n].is(")")) --depth;
        if (depth <= 0) return n > 0 && n + 1 == tokens.size();
    }
    return false;
}

}  // namespace pulo::assembly
