// What the loop passes share: loops in a standard form, their counters, and the tests that end them.
#pragma once

#include <optional>
#include <vector>

#include "ir/flow.hpp"
#include "opt/passes.hpp"

namespace pulo::opt {

/// Leads the edges from `sources` to `block` through a new block, which only has phis and jumps.
BlockId gather_edges(Function& function, BlockId block, const std::vector<BlockId>& sources);

/// A loop whose header has two predecessors: a preheader that goes nowhere else, and one latch.
struct Loop : ir::Loop {
    ir::LoopId id{};
    BlockId preheader{};
    BlockId latch{};
    bool is_innermost = true;
};

/// A header's phi that gains a constant in each lap.
struct Counter {
    ValueId phi{};
    ValueId next{};
    ValueId start{};
    std::uint16_t step = 0;
};

/// A branch that runs once in each lap, and stays in the loop while `(counter + offset) op bound`.
struct ExitTest {
    Counter counter;
    BlockId block{};
    std::size_t staying_edge = 0;
    Op op = Op::not_equal;
    std::uint16_t offset = 0;
    ValueId bound{};   ///< made outside the loop
    ValueId tested{};  ///< `counter + offset`
};

class LoopNest {
public:
    /// Puts the function's loops into the standard form, which leaves it compact but not tidy.
    explicit LoopNest(Function& function);

    /// Inner loops come first.
    const std::vector<Loop>& loops() const { return loops_; }
    const ir::Dominators& dominators() const { return dominators_; }

    /// Values that are newer than the nest count as inside every loop, unless `move` has been told of them.
    bool is_invariant(const Loop& loop, ValueId value) const;
    BlockId home(ValueId value) const { return homes_[value]; }
    void move(ValueId value, BlockId block);
    /// Whether the block runs exactly once in each whole lap.
    bool runs_each_lap(const Loop& loop, BlockId block) const;

    std::vector<Counter> counters(const Loop& loop) const;
    std::vector<ExitTest> exit_tests(const Loop& loop) const;
    /// How often a test runs before it ends the loop, the last time included, if constants decide that.
    std::optional<std::uint32_t> count_tests(const ExitTest& test) const;

    /// As in `for i in a to b`: all that follows the test is the counter's step.
    bool steps_after_test(const Loop& loop, const ExitTest& test) const;

    /// Makes the test stay in the loop while `condition` is not zero.
    void set_condition(const ExitTest& test, ValueId condition) const;

private:
    std::optional<ExitTest> exit_test(const Loop& loop, BlockId block, const Counter& counter) const;

    Function& function_;
    ir::Dominators dominators_;
    Table<BlockId, std::optional<ir::LoopId>> innermost_;
    Table<ValueId, BlockId> homes_;
    std::vector<Loop> loops_;
    ValueId zero_{};
};

bool has_loops(const Function& function);
/// How many edges leave the loop.
std::size_t count_exits(const Function& function, const Loop& loop);

struct FunctionRanges;

/// The part of `tighten_loops` that has a file of its own. It leaves the function in need of compacting.
void reduce_strides(Function& function, const LoopNest& nest, const FunctionRanges& ranges, const Module& module);

}  // namespace pulo::opt
