// The loop work that needs ranges. Besides reducing strides, it turns a test of `i < n` into `i != n` where `i` rises
// by one from no further than `n`. That is cheaper, and gives `count_down` the number of laps, but it hides the range
// of `i`, so it comes after the last use of ranges. A step that follows its test moves before it.
#include "ir/ops.hpp"
#include "opt/builder.hpp"
#include "opt/loops.hpp"
#include "opt/ranges.hpp"

namespace pulo::opt {
namespace {

bool meets_its_bound(const FunctionRanges& ranges, const Loop& loop, const ExitTest& test) {
    if (!ir::is_less(test.op) || test.counter.step != 1 || test.offset > 1) return false;
    const ValueId start = test.counter.start;
    if (ranges.guards.proves(test.op, start, test.bound, {loop.preheader})) return true;
    if (test.offset == 0 && ranges.guards.proves(ir::negated(test.op), test.bound, start, {loop.preheader}))
        return true;
    const bool is_signed = ir::is_signed_ordering(test.op);
    const Range first = ranges.at(start, {loop.preheader});
    const Range bound = ranges.at(test.bound, {loop.preheader});
    return !first.empty() && !bound.empty() && first.most(is_signed) + test.offset <= bound.least(is_signed);
}

void test_for_equality(Function& function, const LoopNest& nest, const FunctionRanges& ranges) {
    Builder builder(function);
    for (const Loop& loop : nest.loops()) {
        for (const ExitTest& test : nest.exit_tests(loop)) {
            const bool steps_later = nest.steps_after_test(loop, test);
            if (test.op == Op::not_equal ? !steps_later : !meets_its_bound(ranges, loop, test)) continue;
            const ValueId step = builder.constant(builder.type(test.tested), test.counter.step);
            const ValueId bound = steps_later ? builder.compute(Op::add, test.bound, step) : test.bound;
            builder.place_last(loop.preheader);
            if (steps_later) {
                std::erase(function.blocks[loop.latch].code, test.counter.next);
                std::vector<ValueId>& code = function.blocks[test.block].code;
                code.insert(code.end() - 1, test.counter.next);
            }
            const ValueId tested = steps_later ? test.counter.next : test.tested;
            nest.set_condition(test, builder.compute(Op::not_equal, tested, bound));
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
