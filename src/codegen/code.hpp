// A function as instructions, before its blocks are put in order.
#pragma once

#include <vector>

#include "codegen/op.hpp"

namespace pulo::codegen {

struct Line {
    Op op;
    Span span;
};

struct CodeBlock {
    enum class Exit : std::uint8_t {
        jump,
        branch,  // to successor 0 if `condition` holds
        table,   // to the successor that A numbers; loses A, HL and the flags
        leave,
    };

    std::vector<Line> lines;
    Exit exit = Exit::jump;
    Condition condition = Condition::nz;
    std::vector<std::size_t> successors;
    std::vector<float> odds;
    float weight = 0;
    Span span;
};

struct Code {
    std::vector<CodeBlock> blocks;  ///< it starts at the first
};

}  // namespace pulo::codegen
