// Drops the ops that nothing needs, until there are none.

#include <algorithm>

#include "codegen/finish/liveness.hpp"
#include "codegen/finish/passes.hpp"

namespace pulo::codegen {
namespace {

bool must_stay(const Op& op, const Touches& touched, const VariableSet& slots) {
    if (op.mnemonic == Mnemonic::call || moves_stack(op.mnemonic)) return true;
    if (op.to.fleeting || op.from.fleeting) return true;
    return op.to.is_memory() && touched.writes_to && (!op.to.slot().exists() || slots.contains(op.to.slot()));
}

}  // namespace

void remove_dead_ops(Code& code, const Task& task) {
    for (bool removed = true; removed;) {
        removed = false;
        const std::vector<Mask> live_in = live_registers(code, task);
        std::vector<VariableSet> slots = live_slots(code);
        for (std::size_t at = 0; at < code.blocks.size(); ++at) {
            std::vector<Line>& lines = code.blocks[at].lines;
            Mask live = live_at_exit(code.blocks[at], live_in, task);
            const auto is_dead = [&](const Line& line) {
                const Touches touched = touches(line.op, task);
                if ((touched.writes & live) == 0 && !must_stay(line.op, touched, slots[at])) return true;
                live = (live & ~touched.writes) | touched.reads;
                step_slots_back(slots[at], line.op);
                return false;
            };
            const auto first_kept = std::remove_if(lines.rbegin(), lines.rend(), is_dead).base();
            removed |= first_kept != lines.begin();
            lines.erase(lines.begin(), first_kept);
        }
    }
}

}  // namespace pulo::codegen
