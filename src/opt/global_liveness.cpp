#include "opt/global_liveness.hpp"

#include <algorithm>

namespace pulo::opt {

GlobalLiveness::GlobalLiveness(const Context& context)
    : module_(context.module),
      for_outside_(context.effects.observed),
      at_start_(context.effects.observed),
      needs_(module_.functions.size()),
      passes_(module_.functions.size()) {
    for (const GlobalId id : module_.globals.ids()) everything_.insert(id);
    for (const FunctionId id : context.calls.bottom_up) {
        const Function& function = module_.functions[id];
        const bool is_opaque = function.external || context.calls.recursive.contains(id);
        needs_[id] = is_opaque ? context.effects[id].reads : live_in(function, {})[BlockId::entry];
        passes_[id] = is_opaque ? everything_ : live_in(function, everything_)[BlockId::entry];
        if (!function.exported || function.external) continue;
        at_start_.insert_all(needs_[id]);
        if (function.name != "main") for_outside_.insert_all(needs_[id]);
    }
}

bool GlobalLiveness::needs_starting_value(GlobalId global) const {
    return at_start_.contains(global) || module_.globals[global].exposed || module_.globals[global].constant;
}

void GlobalLiveness::step_back(const Instruction& instruction, Globals& live) const {
    if (instruction.op == Op::load) live.insert(instruction.global);
    if (instruction.op == Op::store && instruction.operands.size() == 1) live.erase(instruction.global);
    if (instruction.op != Op::call) return;
    live.keep_only(passes_[instruction.callee]);
    live.insert_all(needs_[instruction.callee]);
}

Globals GlobalLiveness::live_out(const Block& block, const Table<BlockId, Globals>& in, const Globals& at_exit) {
    Globals live = block.successors.empty() ? at_exit : Globals();
    for (const BlockId next : block.successors) live.insert_all(in[next]);
    return live;
}

Table<BlockId, Globals> GlobalLiveness::live_in(const Function& function, const Globals& at_exit) const {
    Table<BlockId, Globals> in(function.blocks.size());
    for (bool again = true; again;) {
        again = false;
        for (std::size_t number = function.blocks.size(); number-- > 0;) {
            const auto id = static_cast<BlockId>(number);
            const Block& block = function.blocks[id];
            Globals live = live_out(block, in, at_exit);
            std::for_each(block.code.rbegin(), block.code.rend(),
                          [&](ValueId it) { step_back(function.values[it], live); });
            if (!in[id].insert_all(live)) continue;
            again |= std::any_of(block.predecessors.begin(), block.predecessors.end(),
                                 [&](BlockId from) { return from >= id; });
        }
    }
    return in;
}

}  // namespace pulo::opt
