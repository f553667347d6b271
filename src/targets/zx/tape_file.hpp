// The .tap format, and the BASIC program that loads a game.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace pulo::targets::zx {

struct CodeBlock {
    std::uint16_t address = 0;
    ByteView bytes;
};

struct TapeContents {
    std::string_view title;  ///< in UTF-8
    std::optional<CodeBlock> screen;
    std::vector<CodeBlock> code;  ///< at least one, the lowest first
    std::uint16_t entry = 0;
};

Bytes write_tape(const TapeContents& contents);

}  // namespace pulo::targets::zx
