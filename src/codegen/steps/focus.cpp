#include "codegen/steps/focus.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "ir/edit.hpp"
#include "ir/ops.hpp"

namespace pulo::codegen {
namespace {

using Equals = std::set<ir::ValueId>;
/// Nothing for a block that has not been reached yet, where anything may still turn out to be equal.
using Exits = Table<ir::BlockId, std::optional<Equals>>;

Equals equals_at_start(const ir::Function& function, ir::BlockId block, const Exits& exits) {
    const std::vector<ir::BlockId>& predecessors = function.blocks[block].predecessors;
    std::optional<Equals> common;
    for (std::size_t edge = 0; edge < predecessors.size(); ++edge) {
        const std::optional<Equals>& before = exits[predecessors[edge]];
        if (!before) continue;
        Equals arriving = *before;
        for (const ir::ValueId phi : ir::phis_of(function, block)) {
            arriving.erase(phi);
            if (before->contains(function.values[phi].operands[edge])) arriving.insert(phi);
        }
        if (common) std::erase_if(arriving, [&](ir::ValueId value) { return !common->contains(value); });
        common = std::move(arriving);
    }
    return common.value_or(Equals());
}

}  // namespace

ir::IdSet<ir::ValueId> find_focused(const ir::Function& function, const ir::Dominators& dominators, ir::GlobalId focus,
                                    const ir::ModuleEffects& effects) {
    Exits exits(function.blocks.size());
    ir::IdSet<ir::ValueId> focused;
    for (bool changed = true; changed;) {
        changed = false;
        focused = {};
        for (const ir::BlockId block : dominators.order()) {
            Equals equals = equals_at_start(function, block, exits);
            for (const ir::ValueId value : function.blocks[block].code) {
                const ir::Instruction& step = function.values[value];
                if (step.op == ir::Op::call && effects[step.callee].writes.contains(focus)) equals.clear();
                if (step.op != ir::Op::load && step.op != ir::Op::store) continue;
                if (step.global == focus && step.op == ir::Op::load) equals.insert(value);
                if (step.global == focus && step.op == ir::Op::store) equals = {step.operands[0]};
                if (const auto subscript = ir::index_of(step); subscript && equals.contains(*subscript))
                    focused.insert(value);
            }
            changed |= exits[block] != equals;
            exits[block] = std::move(equals);
        }
    }
    return focused;
}

}  // namespace pulo::codegen
