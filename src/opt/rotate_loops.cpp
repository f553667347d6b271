// Moves a loop's test from its top to its bottom, by giving the way in a copy of the header. A lap then takes one
// jump. It is done where the copy's test folds away, or where the header is small and the loop is likely to matter.
#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "opt/builder.hpp"
#include "opt/duplicate.hpp"
#include "opt/loops.hpp"
#include "opt/size.hpp"

namespace pulo::opt {
namespace {

/// The largest headers to copy, in bytes, phis and test included.
constexpr int largest_folding_header = 24;
constexpr int largest_lasting_header = 12;

bool is_exit(const Function& function, const Loop& loop, BlockId block) {
    const std::vector<BlockId>& exits = function.blocks[block].successors;
    return ir::terminator(function, block).op == Op::branch && loop.contains(exits[0]) != loop.contains(exits[1]);
}

bool is_worth_rotating(const Function& function, const Loop& loop) {
    if (!is_exit(function, loop, loop.header) || is_exit(function, loop, loop.latch)) return false;
    const int size = size_of(function, loop.header);
    if (key_on_entry(function, loop.header, loop.preheader)) return size <= largest_folding_header;
    const bool matters = function.heat == ir::Heat::hot || (function.heat == ir::Heat::normal && loop.is_innermost);
    return matters && size <= largest_lasting_header;
}

/// After the copy has seen that `i < n`, a counter that steps by one can only leave by meeting `n`.
void test_for_equality(Function& function, const LoopNest& nest, const ExitTest& test) {
    if (!ir::is_less(test.op) || test.offset != 0 || test.counter.step != 1) return;
    if (ir::constant_of(function, test.bound) && ir::constant_of(function, test.counter.start)) return;
    Builder builder(function);
    nest.set_condition(test, builder.compute(Op::not_equal, test.counter.phi, test.bound));
    builder.place_last(test.block);
}

}  // namespace

bool rotate_loops(Function& function, const Context& /*context*/) {
    if (!has_loops(function)) return false;
    const LoopNest nest(function);
    std::vector<std::pair<const Loop*, std::vector<ExitTest>>> chosen;
    for (const Loop& loop : nest.loops()) {
        if (is_worth_rotating(function, loop)) chosen.emplace_back(&loop, nest.exit_tests(loop));
    }
    Duplicator duplicator(function);
    for (const auto& [loop, tests] : chosen) {
        // The new header must not be that of a loop inside.
        ir::split_edge(function, loop->header, loop->contains(function.blocks[loop->header].successors[0]) ? 0 : 1);
        duplicator.copy_for(loop->header, loop->preheader);
        for (const ExitTest& test : tests) {
            if (test.block == loop->header) test_for_equality(function, nest, test);
        }
    }
    duplicator.finish();
    return true;
}

}  // namespace pulo::opt
