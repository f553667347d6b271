#include "opt/guards.hpp"

#include <algorithm>

#include "ir/ops.hpp"

namespace pulo::opt {
namespace {

/// Later tests of one value are ignored, which keeps a long chain of them from taking quadratic time.
constexpr std::size_t most_guards = 48;

}  // namespace

Guards::Guards(const Function& function)
    : function_(&function), dominators_(function), guards_(function.values.size()) {
    for (const BlockId block : function.blocks.ids()) {
        const Op op = ir::terminator(function, block).op;
        if (op == Op::branch) add_branch(block);
        if (op == Op::select) add_select(block);
    }
}

void Guards::add(ValueId value, const Guard& guard) {
    if (function_->values[value].op != Op::constant && guards_[value].size() < most_guards)
        guards_[value].push_back(guard);
}

void Guards::add_branch(BlockId block) {
    const std::vector<BlockId>& exits = function_->blocks[block].successors;
    if (exits[0] == exits[1]) return;
    const ValueId key = ir::terminator(*function_, block).operands[0];
    const Instruction& test = function_->values[key];
    for (const bool taken : {true, false}) {
        const BlockId to = exits[taken ? 0 : 1];
        add(key, {.from = block, .to = to, .bounds = Range::between(Type::byte, taken ? 1 : 0, taken ? 0xFF : 0)});
        if (!ir::is_comparison(test.op)) continue;
        const Op op = taken ? test.op : ir::negated(test.op);
        add(test.operands[0], {block, to, op, test.operands[1], false});
        add(test.operands[1], {block, to, op, test.operands[0], true});
    }
}

void Guards::add_select(BlockId block) {
    const Block& select = function_->blocks[block];
    for (std::size_t edge = 0; edge < select.cases.size(); ++edge) {
        const BlockId to = select.successors[edge];
        if (std::count(select.successors.begin(), select.successors.end(), to) != 1) continue;
        add(ir::terminator(*function_, block).operands[0],
            {.from = block, .to = to, .bounds = Range::exactly(Type::byte, select.cases[edge])});
    }
}

bool Guards::holds(const Guard& guard, Place place) const {
    if (guard.from == place.block && guard.to == place.towards) return true;
    if (!dominators_.dominates(guard.to, place.block)) return false;
    const std::vector<BlockId>& sources = function_->blocks[guard.to].predecessors;
    // Any other way in must be a loop's way back, and then the edge itself is not one.
    return guard.from < guard.to && std::all_of(sources.begin(), sources.end(),
                                                [&](BlockId from) { return from == guard.from || from >= guard.to; });
}

bool Guards::proves(Op op, ValueId a, ValueId b, Place place) const {
    return std::any_of(guards_[a].begin(), guards_[a].end(), [&](const Guard& guard) {
        return guard.other == b && guard.op == op && !guard.is_second && holds(guard, place);
    });
}

Range Guards::range_at(ValueId value, Place place, const Table<ValueId, Range>& ranges, int depth) const {
    Range range = ranges[value];
    if (range.span == 0) return range;
    for (const Guard& guard : guards_[value]) {
        if (!holds(guard, place)) continue;
        range =
            guard.other ? constrain(range, guard.op, ranges[*guard.other], guard.is_second) : meet(range, guard.bounds);
    }
    // A value made before a test of its source learns from that test too.
    const Instruction& it = function_->values[value];
    if (depth == 0 || !(it.op == Op::pair || it.op == Op::low || it.op == Op::add)) return range;
    const Range source = range_at(it.operands[0], place, ranges, depth - 1);
    if (source == ranges[it.operands[0]]) return range;
    return meet(range, range_of_arithmetic(*function_, it, source, it.op == Op::low ? source : ranges[it.operands[1]]));
}

Range range_of_arithmetic(const Function& function, const Instruction& instruction, const Range& a, const Range& b) {
    const Instruction& upper = function.values[instruction.operands.back()];
    const bool extends_sign = instruction.op == Op::pair && upper.op == Op::shift_right_signed &&
                              upper.operands[0] == instruction.operands[0] &&
                              ir::constant_of(function, upper.operands[1]) == 7;
    if (!extends_sign || a.empty()) return evaluate(instruction.op, a, b);
    Range extended = Range::between(Type::word, a.least(true), a.most(true));
    extended.residues &= a.residues;
    return extended;
}

}  // namespace pulo::opt
