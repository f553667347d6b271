// Assembly text as lines of tokens.
#pragma once

#include <string>
#include <vector>

#include "asm/assembler.hpp"

namespace pulo::assembly {

struct Token {
    enum class Kind : std::uint8_t { word, value, text, mark };

    Kind kind = Kind::mark;
    std::string spelling;  ///< of a word or mark; the contents of a text
    Value value;

    bool is(std::string_view mark) const { return kind == Kind::mark && spelling == mark; }
};

using Tokens = std::span<const Token>;

struct Line {
    std::vector<Token> tokens;
    Span span;
};

/// Leaves out comments, empty lines, and lines that it has reported as wrong.
std::vector<Line> read_lines(std::span<const Piece> text, Span span, const Sources& sources, Diagnostics& diagnostics);

/// The parts between commas; none if there are no tokens.
std::vector<Tokens> split_at_commas(Tokens tokens);

/// Whether the first token is a "(" that the last one closes.
bool is_bracketed(Tokens tokens);

}  // namespace pulo::assembly
