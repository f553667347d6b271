// Replaces arithmetic, phis, pure calls and reads of constant tables by an equal instruction that dominates them, and
// drops repeated checks. `sink_values` later repeats the steps that were not worth keeping.
#include <unordered_map>

#include "ir/edit.hpp"
#include "ir/flow.hpp"
#include "ir/ops.hpp"
#include "opt/passes.hpp"

namespace pulo::opt {
namespace {

/// For the VM, nothing is reused from more instructions back than this. That bounds how many values are alive at once,
/// and so the work of giving them cells.
constexpr std::size_t longest_light_reach = 500;

std::uint64_t hash_of(const Instruction& instruction) {
    std::uint64_t hash = 0;
    for (const ValueId operand : instruction.operands) {
        const std::uint64_t mixed = (index(operand) + 1) * 0x9E3779B97F4A7C15;
        hash = (ir::is_commutative(instruction.op) ? hash : hash * 31) + (mixed ^ mixed >> 29);
    }
    return hash * 64 + index(instruction.op) + (ir::target_of(instruction) << 6);
}

bool computes_the_same(const Instruction& a, const Instruction& b) {
    if (a.op != b.op || ir::target_of(a) != ir::target_of(b)) return false;
    return a.operands == b.operands ||
           (ir::is_commutative(a.op) && a.operands[0] == b.operands[1] && a.operands[1] == b.operands[0]);
}

bool is_repeatable(const Instruction& instruction, const Context& context) {
    if (instruction.op == Op::load) return context.module.globals[instruction.global].constant;
    if (instruction.op == Op::call) {
        const ir::Effects& effects = context.effects[instruction.callee];
        return !effects.acts && effects.reads.empty() && effects.writes.empty();
    }
    return ir::is_arithmetic(instruction.op) || instruction.op == Op::phi || instruction.op == Op::check;
}

}  // namespace

bool number_values(Function& function, const Context& context) {
    struct Known {
        ValueId value;
        BlockId block;
    };
    const ir::Dominators dominators(function);
    // In a walk down the dominator tree, the newest of equal instructions is the only one that can still dominate.
    std::unordered_map<std::uint64_t, Known> newest;
    newest.reserve(function.values.size());
    ir::Replacements replaced;
    for (std::vector pending{BlockId::entry}; !pending.empty();) {
        const BlockId block = pending.back();
        pending.pop_back();
        pending.insert(pending.end(), dominators.children(block).rbegin(), dominators.children(block).rend());
        for (const ValueId value : function.blocks[block].code) {
            Instruction& instruction = function.values[value];
            if (!is_repeatable(instruction, context)) continue;
            for (ValueId& operand : instruction.operands) operand = replaced(operand);
            const auto [entry, is_new] = newest.try_emplace(hash_of(instruction), Known{value, block});
            const Known known = entry->second;
            const bool reaches =
                instruction.op == Op::phi ? known.block == block : dominators.dominates(known.block, block);
            const bool is_near =
                context.level == Level::full || index(value) <= index(known.value) + longest_light_reach;
            if (!is_new && reaches && is_near && computes_the_same(function.values[known.value], instruction)) {
                replaced.set(value, known.value);
            } else {
                entry->second = {value, block};
            }
        }
    }
    replaced.apply(function);
    return !replaced.empty();
}

}  // namespace pulo::opt
