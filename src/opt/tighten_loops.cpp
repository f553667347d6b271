// The loop work that needs ranges. Besides reducing strides, it turns a test of `i < n` into `i != n` where `i` rises
// by one from no further than `n`. That is cheaper, and gives `count_down` the number of laps, but it hides the range
// of `i`, so it comes after the last use of ranges.
#include "ir/ops.hpp"
#include "opt/builder.hpp"
#include "opt/loops.hpp"
#include "opt/ranges.hpp"

namespace pulo::opt {
namespace {

bool meets_its_bound(const Function& function, const FunctionRanges& ranges, const Loop& loop, const ExitTest& test) {
    if (!ir::is_less(test.op) || test.counter.step != 1 || test.offset > 1) return false;
    const ValueId start = test.counter.start;
    if (ir::constant_of(function, start) && ir::constant_of(function, test.bound)) return false;
    if (ranges.guards.proves(test.op, start, test.bound, {loop.preheader})) return true;
    const bool is_signed = ir::is_signed_ordering(test.op);
    const Range first = ranges.at(start, {loop.preheader});
    const Range bound = ranges.at(test.bound, {loop.preheader});
    return !first.empty() && !bound.empty() && first.most(is_signed) + test.offset <= bound.least(is_signed);
}

void test_for_equality(Function& function, const LoopNest& nest, const FunctionRanges& ranges) {
    Builder builder(function);
    for (const Loop& loop : nest.loops()) {
        for (const ExitTest& test : nest.exit_tests(loop)) {
            if (!meets_its_bound(function, ranges, loop, test)) continue;
            nest.set_condition(test, builder.compute(Op::not_equal, test.tested, test.bound));
            builder.place_last(test.block);
        }
    }
}

}  // namespace

void tighten_loops(Context& context) {
    std::vector<std::pair<FunctionId, LoopNest>> nests;
    for (const FunctionId id : context.module.functions.ids()) {
        if (has_loops(context.module.functions[id])) nests.emplace_back(id, LoopNest(context.module.functions[id]));
    }
    const std::vector<FunctionRanges> ranges = find_ranges(context);
    for (const auto& [id, nest] : nests) {
        Function& function = context.module.functions[id];
        test_for_equality(function, nest, ranges[index(id)]);
        reduce_strides(function, nest, ranges[index(id)], context.module);
        ir::compact(function);
        clean_up(function, context);
    }
}

}  // namespace pulo::opt
