// Moves a loop's test from its top to its bottom, by giving the way in a copy of the header. A lap then takes one
// jump. It is done where the copy's test folds away, or where the header is small and the loop is likely to matter.
#include "ir/edit.hpp"
#include "ir/ops.hpp"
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

bool is_worth_rotating(const Function& function, const LoopNest& nest, const Loop& loop) {
    if (!is_exit(function, loop, loop.header) || is_exit(function, loop, loop.latch)) return false;
    for (const ExitTest& test : nest.exit_tests(loop)) {
        if (nest.steps_after_test(loop, test)) return false;  // `tighten_loops` does better
    }
    const int size = size_of(function, loop.header);
    if (preview(function, loop.header, loop.preheader).edge) return size <= largest_folding_header;
    const bool matters = function.heat == ir::Heat::hot || (function.heat == ir::Heat::normal && loop.is_innermost);
    return matters && size <= largest_lasting_header;
}

}  // namespace

bool rotate_loops(Function& function, const Context& /*context*/) {
    if (!has_loops(function)) return false;
    const LoopNest nest(function);
    std::vector<Loop> chosen = nest.loops();
    std::erase_if(chosen, [&](const Loop& loop) { return !is_worth_rotating(function, nest, loop); });
    Duplicator duplicator(function);
    for (const Loop& loop : chosen) {
        // The new header must not be that of a loop inside.
        ir::split_edge(function, loop.header, loop.contains(function.blocks[loop.header].successors[0]) ? 0 : 1);
        duplicator.copy_for(loop.header, loop.preheader);
    }
    duplicator.finish();
    return true;
}

}  // namespace pulo::opt
