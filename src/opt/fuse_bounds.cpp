// Makes one unsigned test of two that keep a value between constants: `x < -9 or x > 9` is `x + 9 >= 19`. That hides
// the value's range, so it comes late. Unsigned bytes are left alone unless the lower bound is 0, as they gain nothing.
#include "ir/ops.hpp"
#include "opt/builder.hpp"
#include "opt/range.hpp"

namespace pulo::opt {
namespace {

/// A block's branch on an ordering against a constant, seen from the edge that does not go to the outside.
struct Fence {
    ValueId value{};
    Range inside;
    bool is_signed = false;
    std::size_t edge = 0;
};

std::optional<Fence> fence_in(const Builder& builder, BlockId block, BlockId outside) {
    const Instruction& branch = ir::terminator(builder.function(), block);
    const std::vector<BlockId>& exits = builder.function().blocks[block].successors;
    if (branch.op != Op::branch || (exits[0] == outside) == (exits[1] == outside)) return std::nullopt;
    const Term test = builder.term(branch.operands[0]);
    const std::optional<std::uint16_t> bound = builder.number(test.b);
    if (!ir::is_comparison(test.op) || ir::is_equality(test.op) || !bound) return std::nullopt;
    const std::size_t edge = exits[0] == outside ? 1 : 0;
    const Type type = builder.type(test.a);
    const Range inside =
        constrain(Range::all(type), edge == 0 ? test.op : ir::negated(test.op), Range::exactly(type, *bound), false);
    return Fence{test.a, inside, ir::is_signed_ordering(test.op), edge};
}

bool is_within(const Range& part, const Range& whole) { return !part.empty() && join(part, whole).span == whole.span; }

bool fuse(Builder& builder, BlockId first, BlockId outside) {
    Function& function = builder.function();
    const std::optional<Fence> one = fence_in(builder, first, outside);
    if (!one) return false;
    const BlockId second = function.blocks[first].successors[one->edge];
    Block& block = function.blocks[second];
    if (block.code.size() != 2 || block.predecessors.size() != 1) return false;
    const std::optional<Fence> other = fence_in(builder, second, outside);
    if (!other || other->value != one->value || !ir::is_comparison(builder.term(block.code[0]).op)) return false;
    if (ir::phi_inputs(function, first, outside) != ir::phi_inputs(function, second, outside)) return false;
    const Range inside = meet(one->inside, other->inside);
    if (!is_within(inside, one->inside) || !is_within(inside, other->inside)) return false;
    if (inside.type == Type::byte && inside.first != 0 && !one->is_signed && !other->is_signed) return false;

    const ValueId offset = builder.compute(Op::subtract, one->value, builder.constant(inside.type, inside.first));
    const ValueId is_inside =
        builder.compute(Op::less_unsigned, offset, builder.constant(inside.type, inside.span + 1));
    builder.place_last(second);
    function.values[block.code.back()].operands = {is_inside};
    block.successors = {block.successors[other->edge], outside};
    ir::keep_only_edge(function, first, one->edge);
    return true;
}

}  // namespace

bool fuse_bounds(Function& function, const Context& /*context*/) {
    Builder builder(function);
    bool changed = false;
    for (const BlockId block : function.blocks.ids()) {
        for (const BlockId outside : std::vector(function.blocks[block].successors))
            changed |= fuse(builder, block, outside);
    }
    return changed;
}

}  // namespace pulo::opt
