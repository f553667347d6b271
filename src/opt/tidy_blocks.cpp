// Removes what control flow does not need: tests whose outcome is known or makes no difference, phis with one input,
// blocks that only jump, and the seam between a block and its only successor's only predecessor.
#include <algorithm>
#include <unordered_set>

#include "ir/build.hpp"
#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"
#include "opt/passes.hpp"

namespace pulo::opt {
namespace {

bool drop_idle_cases(Function& function, BlockId id) {
    Block& block = function.blocks[id];
    const std::size_t before = block.cases.size();
    for (std::size_t edge = before; edge-- > 0;) {
        const auto offset = static_cast<std::ptrdiff_t>(edge);
        if (block.successors[edge] != block.successors.back()) continue;
        ir::remove_predecessor(function, id, block.successors[edge]);
        block.successors.erase(block.successors.begin() + offset);
        block.cases.erase(block.cases.begin() + offset);
    }
    return block.cases.size() != before;
}

void select_to_branch(Function& function, BlockId block) {
    const ValueId select = function.blocks[block].code.back();
    const ValueId only_case = ir::constant(function, Type::byte, function.blocks[block].cases[0]);
    const ValueId test = ir::insert_last(function, block,
                                         {.op = Op::equal,
                                          .type = Type::byte,
                                          .operands = {function.values[select].operands[0], only_case},
                                          .span = function.values[select].span});
    function.values[select].op = Op::branch;
    function.values[select].operands = {test};
    function.blocks[block].cases.clear();
}

bool fold_terminator(Function& function, BlockId id) {
    const Instruction& last = ir::terminator(function, id);
    if (last.op != Op::branch && last.op != Op::select) return false;
    const bool dropped = drop_idle_cases(function, id);
    const Block& block = function.blocks[id];
    if (const auto key = ir::constant_of(function, last.operands[0])) {
        ir::keep_only_edge(function, id, ir::edge_taken(function, id, *key));
    } else if (block.successors.front() == block.successors.back()) {
        ir::keep_only_edge(function, id, 0);
    } else if (block.cases.size() == 1) {
        select_to_branch(function, id);
    } else {
        return dropped;
    }
    return true;
}

std::optional<ValueId> only_input(const Function& function, ValueId phi, const ir::Replacements& replaced) {
    std::optional<ValueId> only;
    for (const ValueId operand : function.values[phi].operands) {
        const ValueId input = replaced(operand);
        if (input == phi) continue;
        if (only && input != *only) return std::nullopt;
        only = input;
    }
    return only;
}

bool remove_trivial_phis(Function& function) {
    ir::Replacements replaced;
    for (bool found = true; found;) {
        found = false;
        for (const BlockId block : function.blocks.ids()) {
            for (const ValueId phi : ir::phis_of(function, block)) {
                const std::optional<ValueId> input = only_input(function, phi, replaced);
                if (!input || replaced(phi) != phi) continue;
                replaced.set(phi, *input);
                found = true;
            }
        }
    }
    replaced.apply(function);
    return !replaced.empty();
}

/// Whether the block only jumps, and its phis serve only those of its successor.
bool is_passage(const Function& function, BlockId id, const ir::Uses& uses) {
    const Block& block = function.blocks[id];
    const std::span<const ValueId> phis = ir::phis_of(function, id);
    if (block.successors.size() != 1 || block.code.size() != phis.size() + 1 || block.successors[0] == id) return false;
    if (phis.empty()) return true;
    if (std::any_of(block.predecessors.begin(), block.predecessors.end(), [&](BlockId from) { return from >= id; })) {
        return false;
    }
    std::vector<ValueId> passed = ir::phi_inputs(function, id, block.successors[0]);
    std::sort(passed.begin(), passed.end());
    return std::all_of(phis.begin(), phis.end(), [&](ValueId phi) {
        const auto [first, last] = std::equal_range(passed.begin(), passed.end(), phi);
        return last - first == std::ssize(uses[phi]);
    });
}

bool bypass(Function& function, BlockId passage) {
    const BlockId to = function.blocks[passage].successors[0];
    const std::span<const ValueId> phis = ir::phis_of(function, passage);
    const std::unordered_set<ValueId> own(phis.begin(), phis.end());
    bool changed = false;
    for (const BlockId from : std::vector(function.blocks[passage].predecessors)) {
        std::vector<ValueId> inputs = ir::phi_inputs(function, passage, to);
        const std::size_t position = ir::edge_position(function, from, passage);
        for (ValueId& input : inputs) {
            if (own.contains(input)) input = function.values[input].operands[position];
        }
        const std::vector<BlockId>& exits = function.blocks[from].successors;
        const bool is_twin = std::find(exits.begin(), exits.end(), to) != exits.end();
        if (is_twin && inputs != ir::phi_inputs(function, from, to)) continue;
        const auto edge = static_cast<std::size_t>(std::find(exits.begin(), exits.end(), passage) - exits.begin());
        ir::redirect_edge(function, from, edge, to, inputs);
        changed = true;
    }
    if (function.blocks[passage].predecessors.empty()) {
        ir::remove_predecessor(function, passage, to);
        function.blocks[passage].successors.clear();
    }
    return changed;
}

// From the last block to the first, so that each edge crosses a chain of passages in one step.
bool bypass_passages(Function& function, Level level) {
    const ir::Uses uses(function);
    bool changed = false;
    for (std::size_t number = function.blocks.size(); number-- > 1;) {
        const auto block = static_cast<BlockId>(number);
        if (!is_passage(function, block, uses)) continue;
        // The VM names an endless loop by the span of its jump back.
        if (level == Level::full || function.blocks[block].successors[0] > block) changed |= bypass(function, block);
    }
    return changed;
}

bool absorb_successors(Function& function, BlockId id) {
    bool changed = false;
    Block& block = function.blocks[id];
    while (block.successors.size() == 1) {
        const BlockId next = block.successors[0];
        if (function.blocks[next].predecessors.size() != 1 || !ir::phis_of(function, next).empty() || next == id) break;
        Block absorbed = std::exchange(function.blocks[next], {});
        block.code.pop_back();
        block.code.insert(block.code.end(), absorbed.code.begin(), absorbed.code.end());
        block.successors = std::move(absorbed.successors);
        block.cases = std::move(absorbed.cases);
        for (const BlockId after : block.successors) {
            std::vector<BlockId>& sources = function.blocks[after].predecessors;
            std::replace(sources.begin(), sources.end(), next, id);
        }
        changed = true;
    }
    return changed;
}

}  // namespace

bool tidy_blocks(Function& function, const Context& context) {
    bool changed = false;
    for (const BlockId block : function.blocks.ids()) changed |= fold_terminator(function, block);
    if (changed) ir::compact(function);
    changed |= remove_trivial_phis(function);
    changed |= bypass_passages(function, context.level);
    for (const BlockId block : function.blocks.ids()) changed |= absorb_successors(function, block);
    return changed;
}

}  // namespace pulo::opt
