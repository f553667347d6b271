// Makes one unsigned test of `x < 0 or x >= K` and its kin: as an unsigned number, a negative one is above K too.
#include "ir/evaluate.hpp"
#include "ir/ops.hpp"
#include "opt/builder.hpp"

namespace pulo::opt {
namespace {

/// A block's branch on `value < bound`, signed.
struct Bound {
    ValueId value{};
    int bound = 0;
    BlockId below{};
    BlockId otherwise{};
};

std::optional<Bound> bound_in(const Builder& builder, BlockId block) {
    const Instruction& branch = ir::terminator(builder.function(), block);
    if (branch.op != Op::branch) return std::nullopt;
    const Term test = builder.term(branch.operands[0]);
    const std::optional<std::uint16_t> number = builder.number(test.b);
    if (!ir::is_signed_ordering(test.op) || !number) return std::nullopt;
    const std::vector<BlockId>& exits = builder.function().blocks[block].successors;
    const std::size_t below = ir::is_less(test.op) ? 0 : 1;
    return Bound{test.a, ir::as_signed(builder.type(test.a), *number), exits[below], exits[1 - below]};
}

bool fuse(Builder& builder, BlockId first) {
    Function& function = builder.function();
    const std::optional<Bound> one = bound_in(builder, first);
    if (!one) return false;
    const BlockId second = one->bound == 0 ? one->otherwise : one->below;
    const BlockId outside = one->bound == 0 ? one->below : one->otherwise;
    const bool only_tests =
        function.blocks[second].code.size() == 2 && function.blocks[second].predecessors.size() == 1;
    const std::optional<Bound> other = only_tests ? bound_in(builder, second) : std::nullopt;
    if (!other || other->value != one->value || std::min(one->bound, other->bound) != 0 || one->bound == other->bound)
        return false;
    if (!ir::is_comparison(builder.term(function.blocks[second].code[0]).op)) return false;
    const BlockId inside = other->bound == 0 ? other->otherwise : other->below;
    if ((other->bound == 0 ? other->below : other->otherwise) != outside || inside == outside) return false;
    if (ir::phi_inputs(function, first, outside) != ir::phi_inputs(function, second, outside)) return false;

    const ValueId limit = builder.constant(builder.type(one->value), one->bound + other->bound);
    const ValueId is_inside = builder.compute(Op::less_unsigned, one->value, limit);
    builder.place_last(second);
    function.values[function.blocks[second].code.back()].operands = {is_inside};
    function.blocks[second].successors = {inside, outside};
    ir::keep_only_edge(function, first, function.blocks[first].successors[0] == second ? 0 : 1);
    return true;
}

}  // namespace

bool fuse_bounds(Function& function, const Context& /*context*/) {
    Builder builder(function);
    bool changed = false;
    for (const BlockId block : function.blocks.ids()) changed |= fuse(builder, block);
    return changed;
}

}  // namespace pulo::opt
