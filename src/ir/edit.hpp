// Changes to a function that keep its edges and phis in step.
#pragma once

#include <span>
#include <vector>

#include "ir/ir.hpp"

namespace pulo::ir {

/// The phis at the top of a block. Valid until the block's code changes.
std::span<const ValueId> phis_of(const Function& function, BlockId block);

/// Where `from` first stands among the predecessors of `to`, and so among its phis' operands.
std::size_t edge_position(const Function& function, BlockId from, BlockId to);

/// What each phi of `to` receives from `from`.
std::vector<ValueId> phi_inputs(const Function& function, BlockId from, BlockId to);

ValueId add_phi(Function& function, BlockId block, Type type, std::vector<ValueId> operands);

/// Adds an instruction just before the block's terminator.
ValueId insert_last(Function& function, BlockId block, Instruction instruction);

/// Adds `from` to the predecessors of `to`, and `inputs` to its phis. The caller sets the successor.
void add_predecessor(Function& function, BlockId from, BlockId to, std::span<const ValueId> inputs);

/// Takes `from` out of the predecessors of `to` once, with its phi operands. The caller sees to the successor.
void remove_predecessor(Function& function, BlockId from, BlockId to);

/// Points an edge at another block, whose phis receive `inputs`.
void redirect_edge(Function& function, BlockId from, std::size_t edge, BlockId to, std::span<const ValueId> inputs);

/// Makes the block end with a jump along one of its edges, and removes the others.
void keep_only_edge(Function& function, BlockId block, std::size_t edge);

/// Puts a new block, which only jumps, on an edge.
BlockId split_edge(Function& function, BlockId from, std::size_t edge);

/// Moves the code from `position` on, and the successors, into a new block. The old one is left with no terminator.
BlockId split_block(Function& function, BlockId block, std::size_t position);

/// Drops unreachable blocks and values that nothing holds, and renumbers the rest in block order.
/// Equal floating values become one.
void compact(Function& function);

/// Values that stand in for others, collected during a pass and put into effect at once.
class Replacements {
public:
    void set(ValueId old_value, ValueId new_value);
    /// What the value has become, or itself.
    ValueId operator()(ValueId value) const;
    bool empty() const { return table_.empty(); }

    /// Rewrites every operand, and takes the replaced instructions out of their blocks.
    void apply(Function& function) const;

private:
    std::vector<ValueId> table_;
};

}  // namespace pulo::ir
