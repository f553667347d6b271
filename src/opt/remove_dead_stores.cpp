// Removes the stores that nothing can read: by the liveness of globals across the whole program, and for an element
// of an array, where the same block overwrites it. Starting values that nothing reads go too. Exposed globals are
// left alone, since an interrupt may read them.
#include <algorithm>

#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "opt/global_liveness.hpp"
#include "opt/memory.hpp"

namespace pulo::opt {
namespace {

bool is_overwritten(const Function& function, const Block& block, std::size_t position, const Context& context) {
    constexpr std::size_t longest_look = 64;
    const Instruction& store = function.values[block.code[position]];
    for (std::size_t later = position + 1; later < std::min(block.code.size(), position + longest_look); ++later) {
        const Instruction& it = function.values[block.code[later]];
        if (may_read(it, store.global, context)) return false;
        if (it.op == Op::store && it.global == store.global && ir::index_of(it) == ir::index_of(store)) return true;
    }
    return false;
}

/// `after` gathers what is alive after any call to each function.
void sweep(FunctionId id, const GlobalLiveness& liveness, Table<FunctionId, Globals>& after, const Context& context) {
    Function& function = context.module.functions[id];
    const Table<BlockId, Globals> in = liveness.live_in(function, after[id]);
    IdSet<ValueId> dead;
    for (Block& block : function.blocks) {
        Globals live = GlobalLiveness::live_out(block, in, after[id]);
        for (std::size_t position = block.code.size(); position-- > 0;) {
            const Instruction& it = function.values[block.code[position]];
            if (it.op == Op::call) after[it.callee].insert_all(live);
            if (it.op == Op::store && !context.module.globals[it.global].exposed &&
                (!live.contains(it.global) || is_overwritten(function, block, position, context))) {
                dead.insert(block.code[position]);
            }
            liveness.step_back(it, live);
        }
        std::erase_if(block.code, [&](ValueId value) { return dead.contains(value); });
    }
    if (!dead.empty()) ir::compact(function);
}

}  // namespace

void remove_dead_stores(Context& context) {
    Module& module = context.module;
    const GlobalLiveness liveness(context);
    Table<FunctionId, Globals> after(module.functions.size());
    std::for_each(context.calls.bottom_up.rbegin(), context.calls.bottom_up.rend(), [&](FunctionId id) {
        if (module.functions[id].exported) after[id].insert_all(liveness.for_outside());
        if (context.calls.recursive.contains(id)) after[id] = liveness.everything();
        sweep(id, liveness, after, context);
    });
    for (const GlobalId id : module.globals.ids()) {
        if (!liveness.needs_starting_value(id)) module.globals[id].initial.clear();
    }
}

}  // namespace pulo::opt
