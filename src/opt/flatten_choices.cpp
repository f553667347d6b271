// Replaces a branch that only chooses between 1 and 0, as in `if c { return true } return false`, by its truth value.
#include "ir/ops.hpp"
#include "opt/builder.hpp"

namespace pulo::opt {
namespace {

struct Arm {
    BlockId last{};  ///< the block from which it reaches the join
    BlockId join{};
};

Arm follow(const Function& function, BlockId block, std::size_t edge) {
    const BlockId next = function.blocks[block].successors[edge];
    const Block& arm = function.blocks[next];
    const bool is_empty = arm.code.size() == 1 && arm.successors.size() == 1 && arm.predecessors.size() == 1;
    return is_empty ? Arm{next, arm.successors[0]} : Arm{block, next};
}

bool flatten(Builder& builder, BlockId block) {
    Function& function = builder.function();
    const Arm taken = follow(function, block, 0);
    const Arm other = follow(function, block, 1);
    if (taken.join != other.join || taken.last == other.last) return false;
    std::vector<ValueId> inputs = ir::phi_inputs(function, taken.last, taken.join);
    const std::vector<ValueId> others = ir::phi_inputs(function, other.last, other.join);
    const auto [differing, rival] = std::mismatch(inputs.begin(), inputs.end(), others.begin());
    if (differing == inputs.end() || !std::equal(differing + 1, inputs.end(), rival + 1)) return false;
    const int if_taken = builder.number(*differing).value_or(2);
    if (if_taken + builder.number(*rival).value_or(2) != 1) return false;

    const ValueId key = ir::terminator(function, block).operands[0];
    const ValueId truth =
        builder.compute(if_taken == 1 ? Op::not_equal : Op::equal, key, builder.constant(Type::byte, 0));
    *differing = builder.type(*differing) == Type::word ? builder.zero_extend(truth) : truth;
    builder.place_last(block);
    ir::keep_only_edge(function, block, 0);
    ir::redirect_edge(function, block, 0, taken.join, inputs);
    return true;
}

}  // namespace

bool flatten_choices(Function& function, const Context& /*context*/) {
    Builder builder(function);
    bool changed = false;
    for (const BlockId block : function.blocks.ids()) {
        if (ir::terminator(function, block).op == Op::branch) changed |= flatten(builder, block);
    }
    return changed;
}

}  // namespace pulo::opt
