// An MPAGD file as a stream of tokens. Lines mean nothing but the end of a comment, and any other byte is a space.
#pragma once

#include <string>
#include <vector>

#include "agd/game.hpp"
#include "base/diagnostics.hpp"

namespace pulo::agd {

struct Token {
    enum class Kind : std::uint8_t { number, word, text, unknown, end };

    Kind kind = Kind::end;
    int number = 0;              ///< for a text, its message's number
    const Word* word = nullptr;  ///< also for a number that has a name
    Span span;

    bool is(std::string_view spelling) const { return word != nullptr && word->is(spelling); }
    bool has_role(Role role) const { return word != nullptr && word->role == role; }
    bool is_number() const { return kind == Kind::number; }
    bool is_value() const { return is_number() || kind == Kind::text || has_role(Role::variable); }
};

/// The file's bytes as the lexer wants them: UTF-16 becomes UTF-8, and a byte order mark goes.
std::string decode_source(std::string bytes);

class Tokens {
public:
    /// Every text in the file joins `messages`.
    Tokens(FileId file, const Sources& sources, std::vector<Message>& messages, Diagnostics& diagnostics);

    const Token& peek(std::size_t ahead = 0) const;
    Token take();
    bool take_if(std::string_view spelling);
    bool at_end() const { return peek().kind == Token::Kind::end; }

    /// How many numbers stand in a row from here.
    std::size_t count_numbers() const;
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
