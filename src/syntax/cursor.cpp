#include "syntax/cursor.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "syntax/habits.hpp"
#include "syntax/layout.hpp"

namespace pulo::syntax {
namespace {

constexpr int deepest_nesting = 256;

/// Every other keyword is one only where it cannot be a name.
constexpr std::array<std::string_view, 18> reserved_words = {"if",   "else", "while",    "for",  "break", "continue",
                                                             "and",  "or",   "not",      "is",   "var",   "const",
                                                             "self", "none", "function", "true", "false", "return"};

bool is_reserved(std::string_view word) { return std::count(reserved_words.begin(), reserved_words.end(), word) > 0; }

bool is_keyword_in_capitals(const Token& token) {
    return token.kind == Token::Kind::name && !is_reserved(token.text) && is_reserved(lower_case(token.text));
}

std::string describe(const Token& token, const Sources& sources) {
    switch (token.kind) {
        case Token::Kind::line_end: return "the end of the line";
        case Token::Kind::end: return "the end of the file";
        case Token::Kind::text:
        case Token::Kind::long_text: return "a text";
        default: return fmt::format("'{}'", token.text.empty() ? sources.text(token.span) : token.text);
    }
}

}  // namespace

Cursor::Cursor(Span stretch, const Sources& sources, Diagnostics& diagnostics)
    : sources_(sources),
      diagnostics_(diagnostics),
      tokens_(lex(stretch, sources, diagnostics)),
      is_unreadable_(tokens_.empty()) {
    if (is_unreadable_) tokens_.push_back({Token::Kind::end, {stretch.file}});
    settle_layout(tokens_, sources, diagnostics);
}

const Token& Cursor::peek(std::size_t ahead) const {
    return failed_ || next_ + ahead >= tokens_.size() ? tokens_.back() : tokens_[next_ + ahead];
}

const Token& Cursor::take() { return at(Token::Kind::end) ? peek() : tokens_[next_++]; }

bool Cursor::at(std::string_view text, std::size_t ahead) const {
    const Token& token = peek(ahead);
    if (token.kind != Token::Kind::symbol && token.kind != Token::Kind::name) return false;
    return token.text[0] == text[0] && token.text == text;  // the first letter nearly always settles it
}

bool Cursor::at_name(std::size_t ahead) const {
    const Token& token = peek(ahead);
    return token.kind == Token::Kind::name && !is_reserved(token.text);
}

bool Cursor::at_line_end() const { return at(Token::Kind::line_end) || at(Token::Kind::end) || at("}"); }

bool Cursor::block_follows() const {
    std::size_t ahead = 0;
    while (peek(ahead).kind < Token::Kind::line_end && !at("{", ahead) && !at("}", ahead)) ++ahead;
    return at("{", peek(ahead).kind == Token::Kind::line_end ? ahead + 1 : ahead);
}

bool Cursor::accept(std::string_view text) {
    if (!at(text)) return false;
    ++next_;
    return true;
}

bool Cursor::accept_continuation(std::string_view text) {
    if (at(Token::Kind::line_end) && at(text, 1)) ++next_;
    return accept(text);
}

void Cursor::expect(std::string_view text) {
    if (!accept(text)) fail_wanting(fmt::format("'{}'", text));
}

Name Cursor::expect_name(std::string_view what) {
    if (at_name()) return {peek().text, take().span};
    if (at(Token::Kind::name))
        fail(peek().span, fmt::format("'{}' is a keyword, so it cannot be {}", peek().text, what));
    fail_wanting(what);
    return {"", peek().span};
}

void Cursor::skip_line_ends() {
    while (at(Token::Kind::line_end)) ++next_;
}

void Cursor::continue_line() {
    if (!at(Token::Kind::line_end)) return;
    for (const std::string_view start : {"}", "var", "const", "function", "while", "for", "return"}) {
        if (at(start, 1)) return;
    }
    ++next_;
}

Span Cursor::since(Span start) const {
    return {start.file, start.begin, std::max(start.end, next_ == 0 ? 0 : tokens_[next_ - 1].span.end)};
}

void Cursor::fail(Span span, const std::string& message) {
    if (!failed_ && !at(Token::Kind::invalid)) diagnostics_.error(span, "{}", message);
    failed_ = true;
}

/// The whole message, if the next token or the one before it shows a habit from elsewhere.
std::string Cursor::explain_habit(std::string_view wanted) const {
    if (!at(Token::Kind::symbol) && !at(Token::Kind::name)) return "";
    const Token& last = tokens_[next_ == 0 ? 0 : next_ - 1];
    const Token& word = at_name() && is_keyword_in_capitals(last) ? last : peek();
    if (is_keyword_in_capitals(word)) return fmt::format("write '{}' in small letters", lower_case(word.text));
    if (at(";") && (last.text == "gt" || last.text == "lt" || last.text == "amp" || last.text == "quot")) {
        return R"(this is a web page's code for a sign; write > for &gt; < for &lt; & for &amp; and " for &quot;)";
    }
    if (at("=") && wanted == "a value" && last.kind == Token::Kind::symbol && last.text.find_first_of("+-*/<>") == 0) {
        return fmt::format("write '{}=' with no space in it", last.text[0]);
    }
    if (at("=") && (wanted == "'{'" || wanted.ends_with("')'") || wanted == "'then'")) {
        return "'=' changes a variable; to compare, write '=='";
    }
    return std::string(advice_for_token(peek().text));
}

std::string_view Cursor::advise(std::string_view wanted) const {
    if (at(Token::Kind::text)) return wanted == "a name" || wanted.starts_with("what") ? "leave out the quotes" : "";
    const std::string_view advice = advice_for_slip(wanted, peek().text);
    if (!advice.empty()) return advice;
    if (at(Token::Kind::line_end) && (at("and", 1) || at("or", 1)))
        return "to go on below, end this line with the 'and' or 'or'";
    if (wanted == "'{'") {
        return block_follows() ? "is a sign, a comma or a pair of ( ) missing before it?"
                               : advice_for_slip(wanted, ":");
    }
    return wanted == "the end of the line" && at_name() ? "put each statement or setting on its own line" : "";
}

void Cursor::fail_wanting(std::string_view what) {
    if (failed_) return;
    if (const std::string habit = explain_habit(what); !habit.empty()) return fail(peek().span, habit);
    const std::string_view advice = advise(what);
    fail(peek().span, fmt::format("expected {}, but found {}{}{}", what, describe(peek(), sources_),
                                  advice.empty() ? "" : "; ", advice));
}

bool Cursor::end_line() {
    if (!at_line_end()) fail_wanting("the end of the line");
    if (!failed_) return true;
    failed_ = false;
    if (diagnostics_.is_full()) next_ = tokens_.size() - 1;
    skip_broken_line();
    return false;
}

/// With it go the blocks that it opens, in braces or by a colon and an indent.
void Cursor::skip_broken_line() {
    const auto skip_line = [this] {
        for (int open = 0; !at(Token::Kind::end) && (open > 0 || !at_line_end()); ++next_) {
            if (at("{")) ++open;
            if (at("}")) --open;
        }
    };
    std::size_t first = next_;
    skip_line();
    if (next_ == 0 || !at(Token::Kind::line_end) || sources_.text(tokens_[next_ - 1].span) != ":") return;
    while (first > 0 && tokens_[first - 1].kind != Token::Kind::line_end) --first;
    const std::size_t indent = sources_.locate(tokens_[first].span).column;
    while (at(Token::Kind::line_end) && !at("}", 1)) {
        if (sources_.locate(peek(1).span).column <= indent && !at("else", 1) && !at("elif", 1)) return;
        ++next_;
        skip_line();
    }
}

void Cursor::Level::deepen() {
    if (++cursor_.depth_ <= deepest_nesting) return;
    cursor_.fail(cursor_.peek().span, fmt::format("this is nested more than {} deep; split it up", deepest_nesting));
}

}  // namespace pulo::syntax
