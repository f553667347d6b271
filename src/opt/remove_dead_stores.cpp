// Removes the stores that nothing can read: by the liveness of globals across the whole program, and for an element
// of an array, where the same block overwrites it. Exposed globals are left alone, since an interrupt may read them.
#include <algorithm>

#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "opt/memory.hpp"

namespace pulo::opt {
namespace {

using Globals = IdSet<GlobalId>;

class StoreSweeper {
public:
    explicit StoreSweeper(Context& context)
        : context_(context),
          module_(context.module),
          needs_(module_.functions.size()),
          passes_(module_.functions.size()),
          after_(module_.functions.size()) {
        for (const GlobalId id : module_.globals.ids()) everything_.insert(id);
    }

    void run() {
        const std::vector<FunctionId>& order = context_.calls.bottom_up;
        Globals outside = context_.effects.observed;
        for (const FunctionId id : order) {
            const Function& function = module_.functions[id];
            const bool is_opaque = function.external || context_.calls.recursive.contains(id);
            needs_[id] = is_opaque ? context_.effects[id].reads : live_in(function, {})[BlockId::entry];
            passes_[id] = is_opaque ? everything_ : live_in(function, everything_)[BlockId::entry];
            // `main` runs once, before anything else.
            if (function.exported && !function.external && function.name != "main") outside.insert_all(needs_[id]);
        }
        std::for_each(order.rbegin(), order.rend(), [&](FunctionId id) {
            if (module_.functions[id].exported) after_[id].insert_all(outside);
            if (context_.calls.recursive.contains(id)) after_[id] = everything_;
            sweep(module_.functions[id], after_[id]);
        });
    }

private:
    /// From what is alive after an instruction to what is alive before it.
    void step_back(const Instruction& it, Globals& live) const {
        if (it.op == Op::load) live.insert(it.global);
        if (it.op == Op::store && it.operands.size() == 1) live.erase(it.global);
        if (it.op != Op::call) return;
        live.keep_only(passes_[it.callee]);
        live.insert_all(needs_[it.callee]);
    }

    static Globals live_out(const Block& block, const Table<BlockId, Globals>& in, const Globals& at_exit) {
        Globals live = block.successors.empty() ? at_exit : Globals();
        for (const BlockId next : block.successors) live.insert_all(in[next]);
        return live;
    }

    Table<BlockId, Globals> live_in(const Function& function, const Globals& at_exit) const {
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

    void sweep(Function& function, const Globals& at_exit) {
        const Table<BlockId, Globals> in = live_in(function, at_exit);
        IdSet<ValueId> dead;
        for (Block& block : function.blocks) {
            Globals live = live_out(block, in, at_exit);
            for (std::size_t position = block.code.size(); position-- > 0;) {
                const Instruction& it = function.values[block.code[position]];
                if (it.op == Op::call) after_[it.callee].insert_all(live);
                if (it.op == Op::store && !module_.globals[it.global].exposed &&
                    (!live.contains(it.global) || is_overwritten(function, block, position))) {
                    dead.insert(block.code[position]);
                }
                step_back(it, live);
            }
            std::erase_if(block.code, [&](ValueId value) { return dead.contains(value); });
        }
        if (!dead.empty()) ir::compact(function);
    }

    bool is_overwritten(const Function& function, const Block& block, std::size_t position) const {
        constexpr std::size_t longest_look = 64;
        const Instruction& store = function.values[block.code[position]];
        for (std::size_t later = position + 1; later < std::min(block.code.size(), position + longest_look); ++later) {
            const Instruction& it = function.values[block.code[later]];
            if (may_read(it, store.global, context_)) return false;
            if (it.op == Op::store && it.global == store.global && ir::index_of(it) == ir::index_of(store)) return true;
        }
        return false;
    }

    const Context& context_;
    Module& module_;
    Globals everything_;
    Table<FunctionId, Globals> needs_;   ///< what it may read before writing it
    Table<FunctionId, Globals> passes_;  ///< what it may leave as it was, or needs
    Table<FunctionId, Globals> after_;   ///< what is alive after any call to it
};

}  // namespace

void remove_dead_stores(Context& context) { StoreSweeper(context).run(); }

}  // namespace pulo::opt
