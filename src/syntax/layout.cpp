#include "syntax/layout.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace pulo::syntax {
namespace {

bool is_one_of(const Token& token, std::string_view symbols) {
    return token.kind == Token::Kind::symbol && symbols.find(token.text[0]) != std::string_view::npos;
}

void join_bracketed_lines(std::vector<Token>& tokens) {
    std::vector<int> depth_change(tokens.size());
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (is_one_of(tokens[at], "([")) open.push_back(at);
        if (is_one_of(tokens[at], "{}")) open.clear();
        if (is_one_of(tokens[at], ")]") && !open.empty()) {
            depth_change[open.back()] = 1;
            depth_change[at] = -1;
            open.pop_back();
        }
    }
    int depth = 0;
    std::size_t kept = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        depth += depth_change[at];
        if (depth == 0 || tokens[at].kind != Token::Kind::line_end) std::swap(tokens[kept++], tokens[at]);
    }
    tokens.resize(kept);
}

/// A } that is indented further than the { which it would close belongs to the last line of its own indent. One
/// that would close an outer line's { straight after another }, on a line that it does not start, is one too many.
void open_closed_braces(std::vector<Token>& tokens, std::ptrdiff_t missing, const Sources& sources,
                        Diagnostics& diagnostics) {
    std::vector<std::size_t> open;                 // the indent of each {
    std::map<std::size_t, std::size_t> line_ends;  // the last, by the indent of its line
    std::set<std::size_t> lacking;
    std::set<std::size_t> surplus;
    std::size_t indent = 0;
    for (std::size_t at = 0; at < tokens.size() && std::ssize(lacking) + std::ssize(surplus) < missing; ++at) {
        const bool starts_line = at == 0 || tokens[at - 1].kind == Token::Kind::line_end;
        if (starts_line) {
            indent = sources.locate(tokens[at].span).column;
            line_ends.erase(line_ends.upper_bound(indent), line_ends.end());
        }
        if (tokens[at].kind == Token::Kind::line_end) line_ends[indent] = at;
        if (is_one_of(tokens[at], "{")) open.push_back(indent);
        if (!is_one_of(tokens[at], "}")) continue;
        const auto head = line_ends.find(indent);
        const bool has_head = starts_line && head != line_ends.end() && !is_one_of(tokens[head->second - 1], "}");
        if (has_head && (open.empty() || open.back() < indent)) {
            lacking.insert(head->second);
        } else if (!starts_line && is_one_of(tokens[at - 1], "}") && !open.empty() && open.back() < indent) {
            surplus.insert(at);
        } else if (!open.empty()) {
            open.pop_back();
        }
    }
    std::vector<Token> opened;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (lacking.contains(at)) {
            diagnostics.error(tokens[at].span, "a {{ is missing at the end of this line");
            opened.push_back({Token::Kind::symbol, tokens[at].span, "{"});
        }
        if (surplus.contains(at)) {
            diagnostics.error(tokens[at].span, "this is one }} too many; remove it");
        } else {
            opened.push_back(std::move(tokens[at]));
        }
    }
    tokens = std::move(opened);
}

void close_open_braces(std::vector<Token>& tokens, std::ptrdiff_t missing, const Sources& sources,
                       Diagnostics& diagnostics) {
    struct Open {
        Span brace;
        std::size_t indent;
    };
    std::vector<Open> open;
    std::vector<Token> closed;
    std::size_t indent = 0;
    for (Token& token : tokens) {
        const bool at_end = token.kind == Token::Kind::end;
        if (closed.empty() || closed.back().kind == Token::Kind::line_end || at_end) {
            indent = at_end ? 0 : sources.locate(token.span).column;
            const std::size_t inside = indent + (is_one_of(token, "}") ? 1 : 0);
            for (; missing > 0 && !open.empty() && inside <= open.back().indent; --missing, open.pop_back()) {
                diagnostics.error(open.back().brace, "this {{ is never closed; add a }} where its block ends");
                closed.push_back({Token::Kind::symbol, token.span, "}"});
                closed.push_back({Token::Kind::line_end, token.span});
            }
        }
        if (is_one_of(token, "{")) open.push_back({token.span, indent});
        if (is_one_of(token, "}") && !open.empty()) open.pop_back();
        closed.push_back(std::move(token));
    }
    tokens = std::move(closed);
}

}  // namespace

void settle_layout(std::vector<Token>& tokens, const Sources& sources, Diagnostics& diagnostics) {
    join_bracketed_lines(tokens);
    std::ptrdiff_t unclosed = 0;
    for (const Token& token : tokens) {
        if (is_one_of(token, "{}")) unclosed += token.text == "{" ? 1 : -1;
    }
    if (unclosed > 0) close_open_braces(tokens, unclosed, sources, diagnostics);
    if (unclosed < 0) open_closed_braces(tokens, -unclosed, sources, diagnostics);
}

}  // namespace pulo::syntax
