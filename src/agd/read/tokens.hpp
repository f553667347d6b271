// An MPAGD file as a stream of tokens, with its comments beside them.
#pragma once

#include <string>
#include <vector>

#include "agd/read/lexer.hpp"

namespace pulo::agd {

class Tokens {
public:
    /// Every text in the file joins `messages`.
    Tokens(FileId file, const Sources& sources, std::vector<Message>& messages, Diagnostics& diagnostics);

    const Token& peek(std::size_t ahead = 0) const;
    Token take();
    bool take_if(std::string_view spelling);
    bool at_end() const { return peek().kind == Token::Kind::end; }

    /// How many numbers stand in a row from here, or from so many tokens ahead.
    std::size_t count_numbers(std::size_t ahead = 0) const;
    /// Takes a number. One above `limit`, which is all ones in binary, loses its high bits with a warning.
    int take_number(int limit = 255);
    Bytes take_bytes(std::size_t count);

    /// The comments not yet taken that come before the next token.
    Comments take_comments();
    /// The comment that follows the last token on its line, or "".
    std::string take_line_comment();

    std::string_view text(Span span) const { return sources_.text(span); }

private:
    const Sources& sources_;
    Diagnostics& diagnostics_;
    std::string_view source_;
    std::vector<Token> tokens_;
    Comments comments_;
    std::size_t next_ = 0;
    std::size_t next_comment_ = 0;
};

}  // namespace pulo::agd
