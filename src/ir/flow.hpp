// The shape of a function's control flow. Unreachable blocks are in no order, tree or loop.
#pragma once

#include <optional>
#include <vector>

#include "ir/id_set.hpp"
#include "ir/ir.hpp"

namespace pulo::ir {

/// Reverse postorder: each block comes after its dominators, and first successors come early.
std::vector<BlockId> block_order(const Function& function);

class Dominators {
public:
    explicit Dominators(const Function& function);

    const std::vector<BlockId>& order() const { return order_; }
    bool is_reachable(BlockId block) const { return nodes_[block].last != 0; }
    /// The block's place in `order`.
    std::uint32_t rank(BlockId block) const { return nodes_[block].rank; }
    /// The nearest other block that dominates it. The entry is its own parent.
    BlockId parent(BlockId block) const { return nodes_[block].parent; }
    /// In `order`.
    const std::vector<BlockId>& children(BlockId block) const { return nodes_[block].children; }
    /// A block dominates itself.
    bool dominates(BlockId above, BlockId below) const {
        return nodes_[above].first <= nodes_[below].first && nodes_[below].first < nodes_[above].last;
    }
    /// The nearest block that dominates both.
    BlockId common(BlockId a, BlockId b) const;

private:
    struct Node {
        std::uint32_t rank = 0;
        std::uint32_t first = 0xFFFFFFFF;  ///< its subtree is [first, last) in a preorder of the tree
        std::uint32_t last = 0;
        BlockId parent{};
        std::vector<BlockId> children;
    };
    void find_parents(const Function& function);
    void number_tree();

    std::vector<BlockId> order_;
    Table<BlockId, Node> nodes_;
};

enum class LoopId : std::uint32_t {};

/// A natural loop. The front end makes no other kind, and the optimiser keeps it so.
struct Loop {
    BlockId header{};
    std::vector<BlockId> latches;  ///< those that go back to the header
    std::vector<BlockId> blocks;   ///< in block order, inner loops' too
    IdSet<BlockId> members;
    std::optional<LoopId> parent;
    unsigned depth = 1;

    bool contains(BlockId block) const { return members.contains(block); }
};

struct Loops {
    Table<LoopId, Loop> all;  ///< a loop comes before those inside it
    Table<BlockId, std::optional<LoopId>> innermost;

    /// How many loops the block is in.
    unsigned depth(BlockId block) const { return innermost[block] ? all[*innermost[block]].depth : 0; }
};

Loops find_loops(const Function& function, const Dominators& dominators);

}  // namespace pulo::ir
