// Where a counter does nothing but end its loop, counts the laps down to zero instead, which needs no comparison.
// Where it has other uses and constants give its last value, tests for just that, in one byte if one tells.
#include <algorithm>

#include "base/bytes.hpp"
#include "ir/evaluate.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"
#include "opt/builder.hpp"
#include "opt/loops.hpp"

namespace pulo::opt {
namespace {

/// After a loop whose only way out is its counter meeting the bound, the bound serves for the counter.
bool use_last_values(Function& function) {
    const LoopNest nest(function);
    const ir::Uses uses(function);
    bool changed = false;
    for (const Loop& loop : nest.loops()) {
        for (const ExitTest& test : nest.exit_tests(loop)) {
            if (test.op != Op::not_equal || count_exits(function, loop) != 1) continue;
            for (const ValueId user : uses[test.tested]) {
                if (!nest.is_invariant(loop, user)) continue;
                std::vector<ValueId>& operands = function.values[user].operands;
                std::replace(operands.begin(), operands.end(), test.tested, test.bound);
                changed = true;
            }
        }
    }
    ir::compact(function);
    return changed;
}

class Recounter {
public:
    explicit Recounter(Function& function)
        : function_(function), nest_(function), uses_(function), builder_(function) {}

    void run() {
        for (const Loop& loop : nest_.loops()) {
            for (const ExitTest& test : nest_.exit_tests(loop)) {
                if (!only_counts(test)) {
                    test_last_value(test);
                } else if (const std::optional<ValueId> count = make_count(test)) {
                    builder_.place_last(loop.preheader);
                    count_down_from(*count, loop, test);
                }
            }
        }
    }

private:
    bool only_counts(const ExitTest& test) const {
        const ValueId branch = function_.blocks[test.block].code.back();
        const ValueId condition = function_.values[branch].operands[0];
        const Counter& counter = test.counter;
        const auto is_own = [&](ValueId user) {
            return user == counter.phi || user == counter.next || user == branch ||
                   (user == condition && uses_[user].size() == 1);
        };
        return std::all_of(uses_[counter.phi].begin(), uses_[counter.phi].end(), is_own) &&
               std::all_of(uses_[counter.next].begin(), uses_[counter.next].end(), is_own);
    }

    /// How often the test runs, where 0 stands for a whole turn of the type.
    std::optional<ValueId> make_count(const ExitTest& test) {
        if (const std::optional<std::uint32_t> count = nest_.count_tests(test)) {
            return builder_.constant(*count <= 0x100 ? Type::byte : Type::word, static_cast<int>(*count));
        }
        const Type type = builder_.type(test.counter.phi);
        const bool rises = test.counter.step == 1;
        if (test.op != Op::not_equal || (!rises && test.counter.step != ir::mask_of(type))) return std::nullopt;
        const ValueId first = builder_.compute(Op::add, test.counter.start, builder_.constant(type, test.offset));
        const ValueId stays = builder_.compute(Op::subtract, rises ? test.bound : first, rises ? first : test.bound);
        return builder_.compute(Op::add, stays, builder_.constant(type, 1));
    }

    void count_down_from(ValueId count, const Loop& loop, const ExitTest& test) {
        const Type type = builder_.type(count);
        const ValueId left = ir::add_phi(function_, loop.header, type, {count, count});
        const ValueId fewer = builder_.compute(Op::add, left, builder_.constant(type, -1));
        function_.values[left].operands[ir::edge_position(function_, loop.latch, loop.header)] = fewer;
        nest_.set_condition(test, builder_.compute(Op::not_equal, fewer, builder_.constant(type, 0)));
        builder_.place_last(test.block);
    }

    void test_last_value(const ExitTest& test) {
        const std::optional<std::uint32_t> count = nest_.count_tests(test);
        const std::optional<std::uint16_t> start = builder_.number(test.counter.start);
        if (!count || !start) return;
        const Type type = builder_.type(test.counter.phi);
        const auto value_at = [&](std::uint32_t lap) {
            return low_word(*start + test.offset + lap * test.counter.step);
        };
        const auto tells = [&](Op half) {
            const auto half_at = [&](std::uint32_t lap) { return ir::evaluate(half, Type::word, value_at(lap), 0); };
            std::uint32_t lap = 0;
            while (half_at(lap) != half_at(*count - 1)) ++lap;
            return lap == *count - 1;
        };
        ValueId tested = test.tested;
        ValueId last = builder_.constant(type, value_at(*count - 1));
        for (const Op half : {Op::low, Op::high}) {
            if (builder_.type(tested) != Type::word || !tells(half)) continue;
            tested = builder_.compute(half, tested, tested);
            last = builder_.compute(half, last, last);
        }
        nest_.set_condition(test, builder_.compute(Op::not_equal, tested, last));
        builder_.place_last(test.block);
    }

    Function& function_;
    LoopNest nest_;
    ir::Uses uses_;
    Builder builder_;
};

}  // namespace

bool count_down(Function& function, const Context& context) {
    if (!has_loops(function)) return false;
    if (use_last_values(function)) clean_up(function, context);
    Recounter(function).run();
    return true;
}

}  // namespace pulo::opt
