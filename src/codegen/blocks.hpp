// What is done alike to blocks of steps and blocks of ops.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "codegen/steps/routine.hpp"

namespace pulo::codegen {

/// Leads the edges out of a block past the blocks for which `only_jumps` holds.
template <class AnyBlock, class Predicate>
void skip_empty_blocks(AnyBlock& block, const std::vector<AnyBlock>& blocks, Predicate only_jumps) {
    constexpr int most_hops = 16;  // which ends the walk round an empty endless loop
    for (std::size_t& next : block.successors) {
        for (int hops = 0; hops < most_hops && only_jumps(blocks[next]); ++hops) next = blocks[next].successors[0];
    }
}

/// The variables that are alive at the ends of each block, where `step_back(live, block)` goes through one backwards.
template <class AnyBlock, class StepBack>
Liveness solve_liveness(const std::vector<AnyBlock>& blocks, StepBack step_back) {
    Liveness live{std::vector<VariableSet>(blocks.size()), std::vector<VariableSet>(blocks.size())};
    for (bool first = true, again = true; again; first = false) {
        again = first;
        for (std::size_t at = blocks.size(); at-- > 0;) {
            bool grew = first;
            for (const std::size_t next : blocks[at].successors) grew |= live.out[at].insert_all(live.in[next]);
            if (!grew) continue;
            again = true;
            live.in[at] = live.out[at];
            step_back(live.in[at], blocks[at]);
        }
    }
    return live;
}

/// Drops the blocks that the first cannot reach, sorts the rest, and renumbers their `successors`.
template <class AnyBlock>
void sort_in_reverse_postorder(std::vector<AnyBlock>& blocks) {
    constexpr std::size_t unseen = SIZE_MAX;
    std::vector<std::size_t> place(blocks.size(), unseen);
    std::vector<std::size_t> postorder;
    std::vector<std::pair<std::size_t, std::size_t>> path{{0, blocks[0].successors.size()}};
    while (!path.empty()) {
        auto& [block, edges_left] = path.back();
        if (edges_left == 0) {
            postorder.push_back(block);
            path.pop_back();
            continue;
        }
        const std::size_t next = blocks[block].successors[--edges_left];
        if (std::exchange(place[next], 0) == unseen) path.emplace_back(next, blocks[next].successors.size());
    }
    std::vector<AnyBlock> sorted;
    sorted.reserve(postorder.size());
    for (auto block = postorder.rbegin(); block != postorder.rend(); ++block) {
        place[*block] = sorted.size();
        sorted.push_back(std::move(blocks[*block]));
    }
    for (AnyBlock& block : sorted) {
        for (std::size_t& next : block.successors) next = place[next];
    }
    blocks = std::move(sorted);
}

}  // namespace pulo::codegen
