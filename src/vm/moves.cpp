#include "vm/moves.hpp"

#include <unordered_map>
#include <utility>

namespace pulo::vm {

std::vector<Move> in_sequence(const std::vector<Move>& moves, Cell spare) {
    if (moves.size() < 2) return moves;
    std::unordered_map<Cell, Cell> waiting;  // by where they go
    std::unordered_map<Cell, int> readers;
    for (const Move move : moves) {
        waiting[move.to] = move.from;
        ++readers[move.from];
    }
    std::vector<Move> sequence;
    // A cell may be written once nothing waits to read it, and that may free the cell that it reads.
    const auto settle = [&](Cell to) {
        while (readers[to] == 0 && waiting.contains(to)) {
            sequence.push_back({to, waiting[to]});
            waiting.erase(to);
            to = sequence.back().from;
            --readers[to];
        }
    };
    for (const Move move : moves) settle(move.to);
    // Only rings are left.
    for (const Move move : moves) {
        if (!waiting.contains(move.to)) continue;
        sequence.push_back({spare, std::exchange(waiting[move.to], spare)});
        --readers[move.from];
        settle(move.from);
    }
    return sequence;
}

}  // namespace pulo::vm
