#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"

namespace pulo::syntax {

struct Token {
    enum class Kind : std::uint8_t {
        name,  ///< keywords too
        symbol,
        number,
        character,
        decimal,  ///< `number` is in 256ths
        text,
        long_text,
        invalid,  ///< already reported
        line_end,
        end,
    };

    Kind kind = Kind::end;
    Span span;
    std::string text;
    std::int64_t number = 0;
};

/// In a file, and in all of a game's files.
inline constexpr std::size_t most_tokens = 1'000'000;

/// Plain numbers are exact up to this size.
inline constexpr std::int64_t largest_number = 0x7FFFFFFF;

/// The tokens of a stretch of a file, closed by an `end`. None at all, and reported, if no sense can be made of it.
std::vector<Token> lex(Span stretch, const Sources& sources, Diagnostics& diagnostics);

/// Where each line of a `long_text` token's value stands in its file.
std::vector<Span> long_text_lines(Span token, const Sources& sources);

}  // namespace pulo::syntax
