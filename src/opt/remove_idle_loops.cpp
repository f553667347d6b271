// Removes the loops that do nothing but count, and are sure to end. They are left behind when a game does not use
// the feature that a library's loop serves.
#include <algorithm>

#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"
#include "opt/loops.hpp"
#include "opt/memory.hpp"

namespace pulo::opt {
namespace {

bool must_end(const LoopNest& nest, const ExitTest& test) {
    if (test.op == Op::not_equal && test.counter.step % 2 == 1) return true;
    return (ir::is_less(test.op) && test.counter.step == 1) || nest.count_tests(test);
}

bool is_idle(const Function& function, const LoopNest& nest, const Loop& loop, const ir::Uses& uses,
             const Context& context) {
    for (const BlockId block : loop.blocks) {
        for (const ValueId value : function.blocks[block].code) {
            const Instruction& it = function.values[value];
            if (!ir::is_terminator(it.op) && has_effect(it, context)) return false;
            const auto is_outside = [&](ValueId user) { return nest.is_invariant(loop, user); };
            if (std::any_of(uses[value].begin(), uses[value].end(), is_outside)) return false;
        }
    }
    return count_exits(function, loop) == 1;
}

}  // namespace

bool remove_idle_loops(Function& function, const Context& context) {
    if (!has_loops(function)) return false;
    const LoopNest nest(function);
    const ir::Uses uses(function);
    for (const Loop& loop : nest.loops()) {
        if (!loop.is_innermost || !is_idle(function, nest, loop, uses, context)) continue;
        for (const ExitTest& test : nest.exit_tests(loop)) {
            if (must_end(nest, test)) ir::keep_only_edge(function, test.block, 1 - test.staying_edge);
        }
    }
    return true;
}

}  // namespace pulo::opt
