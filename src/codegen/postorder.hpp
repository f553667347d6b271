#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace pulo::codegen {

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
