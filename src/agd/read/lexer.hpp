// Cuts an MPAGD file into tokens. Lines mean nothing but the end of a comment, and whatever is no token is a space.
// Look-alikes, such as curly quotes and full-width signs, are read as the plain characters, as they are in Pulo.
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

struct LexedFile {
    std::vector<Token> tokens;  ///< the last is the end
    Comments comments;
};

/// The file's bytes as the lexer wants them: UTF-16 becomes UTF-8, and a byte order mark goes.
std::string decode_source(std::string bytes);

/// Every text in the file joins `messages`.
LexedFile lex(FileId file, std::string_view source, std::vector<Message>& messages, Diagnostics& diagnostics);

constexpr char32_t capital(char32_t character) {
    return character >= 'a' && character <= 'z' ? character - 'a' + 'A' : character;
}

/// A word as MPAGD spells it: in plain capitals.
std::string spelling_of(std::string_view written);

}  // namespace pulo::agd
