// Where both sides of a branch start by working out the same value, works it out once, before the branch.
#include <algorithm>

#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "opt/memory.hpp"

namespace pulo::opt {
namespace {

/// Whether the first instructions of two blocks are the same piece of work. If so, their operands come from above.
bool start_alike(const Function& function, BlockId left, BlockId right, const ir::Replacements& replaced,
                 const Context& context) {
    const Instruction& a = function.values[function.blocks[left].code[0]];
    const Instruction& b = function.values[function.blocks[right].code[0]];
    const bool can_move =
        (ir::is_arithmetic(a.op) && !ir::is_comparison(a.op)) || (a.op == Op::load && !has_effect(a, context));
    return can_move && a.op == b.op && ir::target_of(a) == ir::target_of(b) &&
           std::equal(a.operands.begin(), a.operands.end(), b.operands.begin(),
                      [&](ValueId x, ValueId y) { return replaced(x) == replaced(y); });
}

}  // namespace

bool merge_heads(Function& function, const Context& context) {
    ir::Replacements replaced;
    for (Block& block : function.blocks) {
        if (block.successors.size() != 2) continue;
        Block& left = function.blocks[block.successors[0]];
        Block& right = function.blocks[block.successors[1]];
        if (left.predecessors.size() != 1 || right.predecessors.size() != 1) continue;
        while (start_alike(function, block.successors[0], block.successors[1], replaced, context)) {
            block.code.insert(block.code.end() - 1, left.code[0]);
            replaced.set(right.code[0], left.code[0]);
            left.code.erase(left.code.begin());
            right.code.erase(right.code.begin());
        }
    }
    replaced.apply(function);
    return !replaced.empty();
}

}  // namespace pulo::opt
