#include "syntax/layout.hpp"

#include <algorithm>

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

void close_open_braces(std::vector<Token>& tokens, const Sources& sources, Diagnostics& diagnostics) {
    const auto count = [&](std::string_view brace) {
        return std::count_if(tokens.begin(), tokens.end(), [&](const Token& token) { return is_one_of(token, brace); });
    };
    auto missing = count("{") - count("}");
    if (missing <= 0) return;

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
    close_open_braces(tokens, sources, diagnostics);
}

}  // namespace pulo::syntax
