#include "syntax/cursor.hpp"

#include <algorithm>
#include <array>

#include "syntax/habits.hpp"
#include "syntax/layout.hpp"

namespace pulo::syntax {
namespace {

constexpr int deepest_nesting = 256;

/// Every other keyword is one only where it cannot be a name.
constexpr std::array<std::string_view, 18> reserved_words = {"if",   "else", "while",    "for",  "break", "continue",
                                                             "and",  "or",   "not",      "is",   "var",   "const",
                                                             "self", "none", "function", "true", "false", "return"};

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
    return token.kind == Token::Kind::name && std::count(reserved_words.begin(), reserved_words.end(), token.text) == 0;
}

bool Cursor::at_line_end() const { return at(Token::Kind::line_end) || at(Token::Kind::end) || at("}"); }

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

void Cursor::fail_wanting(std::string_view what) {
    const bool is_spelled = at(Token::Kind::symbol) || at(Token::Kind::name);
    if (is_spelled && !advice_for(peek().text).empty()) return fail(peek().span, std::string(advice_for(peek().text)));
    const bool lacks_braces = what == "'{'" && (at("then") || at("do") || at(":"));
    fail(peek().span, fmt::format("expected {}, but found {}{}", what, describe(peek(), sources_),
                                  lacks_braces ? "; put what follows between { and }" : ""));
}

bool Cursor::end_line() {
    if (!at_line_end()) fail_wanting("the end of the line");
    if (!failed_) return true;
    failed_ = false;
    if (diagnostics_.is_full()) next_ = tokens_.size() - 1;
    for (int open = 0; !at(Token::Kind::end) && (open > 0 || !at_line_end()); ++next_) {
        if (at("{")) ++open;
        if (at("}")) --open;
    }
    return false;
}

void Cursor::Level::deepen() {
    if (++cursor_.depth_ <= deepest_nesting) return;
    cursor_.fail(cursor_.peek().span, fmt::format("this is nested more than {} deep; split it up", deepest_nesting));
}

}  // namespace pulo::syntax
