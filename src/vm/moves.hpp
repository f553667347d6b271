#pragma once

#include <vector>

#include "vm/bytecode.hpp"

namespace pulo::vm {

struct Move {
    Cell to;
    Cell from;
};

/// Moves that do, one after another, what these would do all at once. No two of them may have the same `to`, and none
/// may name the spare cell or stay where it is.
std::vector<Move> in_sequence(const std::vector<Move>& moves, Cell spare);

}  // namespace pulo::vm
