#include "agd/read/tokens.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace pulo::agd {
namespace {

constexpr int largest_number = 1 << 24;
constexpr std::array<std::string_view, 3> double_quotes{"\"", "\u201C", "\u201D"};
constexpr std::array<std::string_view, 3> single_quotes{"'", "\u2018", "\u2019"};

bool is_digit(char character) { return character >= '0' && character <= '9'; }
char capital(char character) {
    return character >= 'a' && character <= 'z' ? static_cast<char>(character - 'a' + 'A') : character;
}
bool is_letter(char character) { return capital(character) >= 'A' && capital(character) <= 'Z'; }
bool is_operator(char character) { return character >= '<' && character <= '>'; }

/// The digit's value, or `base` if it is none.
int digit_value(char character, int base) {
    const int value = is_digit(character)    ? character - '0'
                      : is_letter(character) ? capital(character) - 'A' + 10
                                             : base;
    return std::min(value, base);
}

/// A message as MPAGD prints it. Every kind of line end is a line break, and what no font has is a space.
std::string plain_message(std::string_view written) {
    std::string result;
    char32_t previous = 0;
    for (const char32_t character : code_points(valid_utf8(written))) {
        const bool ends_line = character == '\r' || character == '\n';
        if (!ends_line) {
            result += character >= ' ' && character < 128 ? static_cast<char>(character) : ' ';
        } else if (character == '\r' || previous != '\r') {
            result += '\n';
        }
        previous = character;
    }
    return result;
}

class Lexer {
public:
    Lexer(FileId file, std::string_view source, std::vector<Message>& messages, Diagnostics& diagnostics)
        : file_(file), source_(source), messages_(messages), diagnostics_(diagnostics) {}

    void run(std::vector<Token>& tokens, Comments& comments) {
        while (at_ < source_.size()) {
            start_ = at_;
            if (source_[at_] == ';') {
                comments.push_back(comment());
            } else if (auto token = next()) {
                token->span = span();
                tokens.push_back(*token);
            }
        }
        start_ = at_;
        tokens.push_back({.span = span()});
    }

private:
    Span span() const { return {file_, static_cast<std::uint32_t>(start_), static_cast<std::uint32_t>(at_)}; }
    char current() const { return at_ < source_.size() ? source_[at_] : '\0'; }

    bool skip(std::span<const std::string_view> choices) {
        const auto found = std::find_if(choices.begin(), choices.end(), [&](std::string_view choice) {
            return source_.substr(at_).starts_with(choice);
        });
        if (found != choices.end()) at_ += found->size();
        return found != choices.end();
    }

    std::optional<Token> next() {
        const char first = current();
        if (is_digit(first)) return number(10);
        if (is_letter(first)) return name();
        if (is_operator(first)) return sign();
        if (first == '$') {
            ++at_;
            return number(16);
        }
        if (first != ' ') {
            if (skip(double_quotes)) return message(first == '"');
            if (auto token = character()) return token;
        }
        at_ = start_ + 1;
        return std::nullopt;
    }

    Comment comment() {
        at_ = std::min(source_.find_first_of("\r\n", at_), source_.size());
        std::string text = printable(source_.substr(start_ + 1, at_ - start_ - 1));
        text.erase(text.find_last_not_of(' ') + 1);
        return {text.starts_with(' ') || text.empty() ? text : " " + text, span()};
    }

    Token number(int base) {
        int value = 0;
        for (; digit_value(current(), base) < base; ++at_) {
            value = value * base + digit_value(current(), base);
            if (value >= largest_number) value = largest_number | (value & 0xFFFF);
        }
        return {Token::Kind::number, value};
    }

    std::optional<Token> character() {
        if (!skip(single_quotes) || at_ == source_.size()) return std::nullopt;
        const auto value = static_cast<std::uint8_t>(source_[at_++]);
        if (!skip(single_quotes)) return std::nullopt;
        return Token{Token::Kind::number, value};
    }

    /// A digit belongs to a word only if MPAGD spells it so: `FIRE2` is one token, and `SPAWN2` is two.
    Token name() {
        std::string spelling;
        for (; is_letter(current()); ++at_) spelling += capital(current());
        const Word* found = is_digit(current()) ? find_word(spelling + current()) : nullptr;
        if (found != nullptr) {
            ++at_;
        } else {
            found = find_word(spelling);
        }
        if (found == nullptr) return {Token::Kind::unknown};
        return {found->role == Role::constant ? Token::Kind::number : Token::Kind::word, found->value, found};
    }

    Token sign() {
        const Word* found = find_word(source_.substr(at_, 2));
        if (found == nullptr) found = &word(source_.substr(at_, 1));
        at_ += found->spelling.size();
        return {Token::Kind::word, 0, found};
    }

    /// An empty text is no token, and two quotes are one. Curly quotes close only a text that one of them opened.
    std::optional<Token> message(bool straight) {
        const auto closers = std::span(double_quotes).first(straight ? 1 : double_quotes.size());
        std::string written;
        while (true) {
            if (at_ == source_.size()) {
                diagnostics_.error({file_, span().begin, span().begin + 1}, "this text never ends; close it with \"");
                return std::nullopt;
            }
            if (skip(closers) && (written.empty() || current() != '"')) break;
            written += source_[at_++];
        }
        if (written.empty()) return std::nullopt;
        if (std::any_of(written.begin(), written.end(), [](char byte) { return (byte & 0x80) != 0; })) {
            diagnostics_.warning(span(), "MPAGD's fonts have only ASCII, so other characters are spaces; replace them");
        }
        messages_.push_back({plain_message(written), span()});
        return Token{Token::Kind::text, static_cast<int>(messages_.size() - 1)};
    }

    FileId file_;
    std::string_view source_;
    std::vector<Message>& messages_;
    Diagnostics& diagnostics_;
    std::size_t start_ = 0;
    std::size_t at_ = 0;
};

std::string from_utf16(ByteView bytes, bool big_endian) {
    constexpr char32_t first_surrogate = 0xD800;
    constexpr char32_t second_surrogate = 0xDC00;
    constexpr char32_t surrogate_mask = 0xFC00;
    const auto unit = [&](std::size_t at) -> char32_t {
        if (at + 1 >= bytes.size()) return 0;
        return static_cast<char32_t>(big_endian ? bytes[at] << 8 | bytes[at + 1] : bytes[at + 1] << 8 | bytes[at]);
    };
    std::string result;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t character = unit(at);
        const char32_t half = character & surrogate_mask;
        if (half == first_surrogate && (unit(at + 2) & surrogate_mask) == second_surrogate) {
            at += 2;
            character = 0x10000 + ((character - first_surrogate) << 10) + (unit(at) - second_surrogate);
        } else if (half == first_surrogate || half == second_surrogate) {
            character = U'\uFFFD';
        }
        result += to_utf8(character);
    }
    return result;
}

}  // namespace

std::string decode_source(std::string bytes) {
    const bool big_endian = bytes.starts_with("\xFE\xFF");
    if (big_endian || bytes.starts_with("\xFF\xFE")) return from_utf16(as_bytes(bytes).subspan(2), big_endian);
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    return bytes;
}

Tokens::Tokens(FileId file, const Sources& sources, std::vector<Message>& messages, Diagnostics& diagnostics)
    : sources_(sources), diagnostics_(diagnostics), source_(sources[file].text) {
    Lexer(file, source_, messages, diagnostics).run(tokens_, comments_);
}

const Token& Tokens::peek(std::size_t ahead) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }

Token Tokens::take() {
    const Token token = peek();
    if (!at_end()) ++next_;
    return token;
}

bool Tokens::take_if(std::string_view spelling) {
    if (!peek().is(spelling)) return false;
    take();
    return true;
}

std::size_t Tokens::count_numbers() const {
    std::size_t count = 0;
    while (peek(count).is_number()) ++count;
    return count;
}

int Tokens::take_number(int limit) {
    const Token token = take();
    const int kept = token.number & limit;
    if (kept != token.number) {
        diagnostics_.warning(token.span, "this number is above {}, so it counts as {}; use a smaller one", limit, kept);
    }
    return kept;
}

Bytes Tokens::take_bytes(std::size_t count) {
    Bytes result(count);
    for (std::uint8_t& byte : result) byte = low_byte(take_number());
    return result;
}

Comments Tokens::take_comments() {
    Comments result;
    while (next_comment_ < comments_.size() && comments_[next_comment_].span.begin < peek().span.begin) {
        result.push_back(std::move(comments_[next_comment_++]));
    }
    return result;
}

std::string Tokens::take_line_comment() {
    if (next_ == 0 || next_comment_ == comments_.size()) return "";
    const std::uint32_t from = tokens_[next_ - 1].span.end;
    const std::uint32_t to = comments_[next_comment_].span.begin;
    if (to < from || to > peek().span.begin) return "";
    if (source_.substr(from, to - from).find_first_of("\r\n") != std::string_view::npos) return "";
    return std::move(comments_[next_comment_++].text);
}

}  // namespace pulo::agd
