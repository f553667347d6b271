#include "agd/read/tokens.hpp"

#include <algorithm>

namespace pulo::agd {

Tokens::Tokens(FileId file, const Sources& sources, std::vector<Message>& messages, Diagnostics& diagnostics)
    : sources_(sources), diagnostics_(diagnostics), source_(sources[file].text) {
    LexedFile lexed = lex(file, source_, messages, diagnostics);
    tokens_ = std::move(lexed.tokens);
    comments_ = std::move(lexed.comments);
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

std::size_t Tokens::count_numbers(std::size_t ahead) const {
    std::size_t count = 0;
    while (peek(ahead + count).is_number()) ++count;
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
