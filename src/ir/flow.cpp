#include "ir/flow.hpp"

#include <algorithm>

namespace pulo::ir {

std::vector<BlockId> block_order(const Function& function) {
    struct Visit {
        BlockId block;
        std::size_t successors_left;
    };
    std::vector<BlockId> order;
    if (function.blocks.empty()) return order;
    order.reserve(function.blocks.size());
    IdSet<BlockId> seen;
    std::vector<Visit> path;
    const auto enter = [&](BlockId block) {
        if (seen.insert(block)) path.push_back({block, function.blocks[block].successors.size()});
    };
    enter(BlockId::entry);
    while (!path.empty()) {
        Visit& visit = path.back();
        if (visit.successors_left > 0) {
            enter(function.blocks[visit.block].successors[--visit.successors_left]);
        } else {
            order.push_back(visit.block);
            path.pop_back();
        }
    }
    std::reverse(order.begin(), order.end());
    return order;
}

Dominators::Dominators(const Function& function) : order_(block_order(function)), nodes_(function.blocks.size()) {
    if (order_.empty()) return;
    for (std::uint32_t rank = 0; rank < order_.size(); ++rank) nodes_[order_[rank]].rank = rank;
    find_parents(function);
    number_tree();
}

BlockId Dominators::common(BlockId a, BlockId b) const {
    while (a != b) {
        if (rank(a) > rank(b)) {
            a = parent(a);
        } else {
            b = parent(b);
        }
    }
    return a;
}

// The iteration of Cooper, Harvey and Kennedy.
void Dominators::find_parents(const Function& function) {
    IdSet<BlockId> placed;
    placed.insert(BlockId::entry);
    std::vector<BlockId> sources;
    for (bool changed = true; changed;) {
        changed = false;
        for (const BlockId block : order_) {
            if (block == BlockId::entry) continue;
            // Deepest first, so that the end of a long chain of `else if` climbs that chain only once.
            sources = function.blocks[block].predecessors;
            std::sort(sources.begin(), sources.end(), [this](BlockId a, BlockId b) { return rank(a) > rank(b); });
            std::optional<BlockId> found;
            for (const BlockId from : sources) {
                if (placed.contains(from)) found = found ? common(*found, from) : from;
            }
            const BlockId nearest = found.value_or(BlockId::entry);
            changed |= placed.insert(block) || nodes_[block].parent != nearest;
            nodes_[block].parent = nearest;
        }
    }
}

void Dominators::number_tree() {
    Table<BlockId, std::uint32_t> size(nodes_.size(), 1);
    for (std::size_t rank = order_.size() - 1; rank > 0; --rank) size[parent(order_[rank])] += size[order_[rank]];
    Table<BlockId, std::uint32_t> next_free(nodes_.size(), 0);
    for (const BlockId block : order_) {
        Node& node = nodes_[block];
        node.first = next_free[node.parent];
        node.last = node.first + size[block];
        next_free[node.parent] = node.last;
        next_free[block] = node.first + 1;
        if (block != BlockId::entry) nodes_[node.parent].children.push_back(block);
    }
}

namespace {

void gather_body(const Function& function, const Dominators& dominators, Loop& loop) {
    loop.members.insert(loop.header);
    std::vector<BlockId> pending = loop.latches;
    while (!pending.empty()) {
        const BlockId block = pending.back();
        pending.pop_back();
        if (!dominators.is_reachable(block) || !loop.members.insert(block)) continue;
        const std::vector<BlockId>& sources = function.blocks[block].predecessors;
        pending.insert(pending.end(), sources.begin(), sources.end());
    }
    loop.blocks = loop.members.members();
    std::sort(loop.blocks.begin(), loop.blocks.end(),
              [&](BlockId a, BlockId b) { return dominators.rank(a) < dominators.rank(b); });
}

}  // namespace

Loops find_loops(const Function& function, const Dominators& dominators) {
    Loops loops;
    loops.innermost.resize(function.blocks.size());
    for (const BlockId header : dominators.order()) {
        Loop loop{.header = header, .parent = loops.innermost[header], .depth = loops.depth(header) + 1};
        for (const BlockId from : function.blocks[header].predecessors) {
            const bool is_known = std::find(loop.latches.begin(), loop.latches.end(), from) != loop.latches.end();
            if (dominators.dominates(header, from) && !is_known) loop.latches.push_back(from);
        }
        if (loop.latches.empty()) continue;
        gather_body(function, dominators, loop);
        const LoopId id = loops.all.add(std::move(loop));
        for (const BlockId block : loops.all[id].blocks) loops.innermost[block] = id;
    }
    return loops;
}

}  // namespace pulo::ir
