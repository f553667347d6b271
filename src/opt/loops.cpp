#include "opt/loops.hpp"

#include <algorithm>

#include "ir/build.hpp"
#include "ir/edit.hpp"
#include "ir/evaluate.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"

namespace pulo::opt {
namespace {

Function& standardise(Function& function) {
    for (const BlockId block : function.blocks.ids()) {
        std::vector<BlockId> entries;
        std::vector<BlockId> latches;
        for (const BlockId from : function.blocks[block].predecessors)
            (from < block ? entries : latches).push_back(from);
        if (latches.empty()) continue;
        if (entries.size() > 1 || function.blocks[entries[0]].successors.size() > 1)
            gather_edges(function, block, entries);
        if (latches.size() > 1) gather_edges(function, block, latches);
    }
    ir::compact(function);
    return function;
}

/// K, if the value is `base + K`.
std::optional<std::uint16_t> offset_from(const Function& function, ValueId value, ValueId base) {
    if (value == base) return 0;
    const Instruction& it = function.values[value];
    return it.op == Op::add && it.operands[0] == base ? ir::constant_of(function, it.operands[1]) : std::nullopt;
}

}  // namespace

bool has_loops(const Function& function) {
    for (const BlockId block : function.blocks.ids()) {
        for (const BlockId next : function.blocks[block].successors) {
            if (next <= block) return true;
        }
    }
    return false;
}

std::size_t count_exits(const Function& function, const Loop& loop) {
    std::size_t exits = 0;
    for (const BlockId block : loop.blocks) {
        for (const BlockId next : function.blocks[block].successors) exits += loop.contains(next) ? 0U : 1U;
    }
    return exits;
}

BlockId gather_edges(Function& function, BlockId block, const std::vector<BlockId>& sources) {
    const BlockId gathered = function.blocks.add({.successors = {block}});
    std::vector<ValueId> phis;
    for (const ValueId phi : ir::phis_of(function, block)) {
        phis.push_back(ir::append(function, gathered, {.op = Op::phi, .type = function.values[phi].type}));
    }
    ir::append(function, gathered, {.op = Op::jump, .span = ir::terminator(function, sources[0]).span});
    for (const BlockId from : sources) {
        for (std::size_t edge = 0; edge < function.blocks[from].successors.size(); ++edge) {
            if (function.blocks[from].successors[edge] != block) continue;
            ir::redirect_edge(function, from, edge, gathered, ir::phi_inputs(function, from, block));
        }
    }
    ir::add_predecessor(function, gathered, block, phis);
    return gathered;
}

LoopNest::LoopNest(Function& function) : function_(standardise(function)), dominators_(function) {
    zero_ = ir::constant(function, Type::byte, 0);
    homes_ = ir::find_homes(function);
    ir::Loops found = ir::find_loops(function, dominators_);
    innermost_ = std::move(found.innermost);
    for (const ir::LoopId id : found.all.ids()) {
        Loop loop{std::move(found.all[id]), id};
        const std::vector<BlockId>& sources = function.blocks[loop.header].predecessors;
        loop.preheader = std::min(sources[0], sources[1]);
        loop.latch = std::max(sources[0], sources[1]);
        if (loop.parent) loops_[index(*loop.parent)].is_innermost = false;
        loops_.push_back(std::move(loop));
    }
    std::reverse(loops_.begin(), loops_.end());
}

bool LoopNest::is_invariant(const Loop& loop, ValueId value) const {
    return ir::is_floating(function_.values[value].op) ||
           (index(value) < homes_.size() && !loop.contains(homes_[value]));
}

void LoopNest::move(ValueId value, BlockId block) { homes_[value] = block; }

bool LoopNest::runs_each_lap(const Loop& loop, BlockId block) const {
    return innermost_[block] == loop.id && dominators_.dominates(block, loop.latch);
}

std::vector<Counter> LoopNest::counters(const Loop& loop) const {
    const std::size_t back = ir::edge_position(function_, loop.latch, loop.header);
    std::vector<Counter> found;
    for (const ValueId phi : ir::phis_of(function_, loop.header)) {
        const std::vector<ValueId>& inputs = function_.values[phi].operands;
        const std::uint16_t step = offset_from(function_, inputs[back], phi).value_or(0);
        if (step != 0) found.push_back({phi, inputs[back], inputs[1 - back], step});
    }
    return found;
}

std::vector<ExitTest> LoopNest::exit_tests(const Loop& loop) const {
    std::vector<ExitTest> tests;
    for (const Counter& counter : counters(loop)) {
        for (const BlockId block : loop.blocks) {
            if (const auto test = exit_test(loop, block, counter)) tests.push_back(*test);
        }
    }
    return tests;
}

std::optional<ExitTest> LoopNest::exit_test(const Loop& loop, BlockId block, const Counter& counter) const {
    const Instruction& branch = ir::terminator(function_, block);
    const std::vector<BlockId>& exits = function_.blocks[block].successors;
    if (branch.op != Op::branch || loop.contains(exits[0]) == loop.contains(exits[1])) return std::nullopt;
    ExitTest test{counter, block, loop.contains(exits[0]) ? 0U : 1U, Op::not_equal, 0, zero_};
    ValueId tested = branch.operands[0];
    if (const Instruction& comparison = function_.values[tested]; ir::is_comparison(comparison.op)) {
        test.op = comparison.op;
        tested = comparison.operands[0];
        test.bound = comparison.operands[1];
        if (ir::is_equality(test.op) && is_invariant(loop, tested)) std::swap(tested, test.bound);
    }
    if (test.staying_edge == 1) test.op = ir::negated(test.op);
    const std::optional<std::uint16_t> offset = offset_from(function_, tested, counter.phi);
    if (!offset || !is_invariant(loop, test.bound) || !runs_each_lap(loop, block)) return std::nullopt;
    test.offset = *offset;
    test.tested = tested;
    return test;
}

std::optional<std::uint32_t> LoopNest::count_tests(const ExitTest& test) const {
    const std::optional<std::uint16_t> start = ir::constant_of(function_, test.counter.start);
    const std::optional<std::uint16_t> bound = ir::constant_of(function_, test.bound);
    if (!start || !bound) return std::nullopt;
    const Type type = function_.values[test.counter.phi].type;
    std::uint16_t tested = ir::evaluate(Op::add, type, *start, test.offset);
    for (std::uint32_t count = 1; count <= ir::mask_of(type) + 1U; ++count) {
        if (ir::evaluate(test.op, type, tested, *bound) == 0) return count;
        tested = ir::evaluate(Op::add, type, tested, test.counter.step);
    }
    return std::nullopt;
}

bool LoopNest::steps_after_test(const Loop& loop, const ExitTest& test) const {
    const Block& latch = function_.blocks[loop.latch];
    return test.offset == 0 && latch.predecessors == std::vector{test.block} && latch.code.size() == 2 &&
           latch.code[0] == test.counter.next;
}

void LoopNest::set_condition(const ExitTest& test, ValueId condition) const {
    Block& block = function_.blocks[test.block];
    function_.values[block.code.back()].operands[0] = condition;
    if (test.staying_edge == 1) std::swap(block.successors[0], block.successors[1]);
}

}  // namespace pulo::opt
