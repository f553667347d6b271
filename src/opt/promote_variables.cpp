// Keeps a single variable in a value while an innermost loop that changes it runs: it is loaded before the loop and
// stored on the way out. That is done only while registers are free, in loops without calls and with one way out.
#include <algorithm>
#include <map>

#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "opt/duplicate.hpp"
#include "opt/loops.hpp"
#include "opt/size.hpp"

namespace pulo::opt {
namespace {

struct Traffic {
    int each_lap = 0;
    bool is_stored = false;
};

/// The variables that are worth keeping, the busiest first.
std::vector<GlobalId> find_candidates(const Function& function, const LoopNest& nest, const Loop& loop,
                                      const Module& module) {
    std::map<GlobalId, Traffic> traffic;
    for (const BlockId block : loop.blocks) {
        for (const ValueId value : function.blocks[block].code) {
            const Instruction& it = function.values[value];
            if (it.op == Op::call) return {};
            if ((it.op != Op::load && it.op != Op::store) || ir::index_of(it) || module.globals[it.global].exposed)
                continue;
            traffic[it.global].each_lap += nest.runs_each_lap(loop, block) ? 1 : 0;
            traffic[it.global].is_stored |= it.op == Op::store;
        }
    }
    std::vector<GlobalId> candidates;
    for (const auto& [global, seen] : traffic) {
        if (seen.is_stored && seen.each_lap > 0) candidates.push_back(global);
    }
    std::stable_sort(candidates.begin(), candidates.end(),
                     [&](GlobalId a, GlobalId b) { return traffic[a].each_lap > traffic[b].each_lap; });
    return candidates;
}

/// The block that every edge out of the loop goes to, with their sources.
std::optional<std::pair<BlockId, std::vector<BlockId>>> only_way_out(const Function& function, const Loop& loop) {
    std::optional<std::pair<BlockId, std::vector<BlockId>>> way;
    for (const BlockId block : loop.blocks) {
        for (const BlockId next : function.blocks[block].successors) {
            if (loop.contains(next)) continue;
            if (way && way->first != next) return std::nullopt;
            if (!way) way.emplace(next, std::vector<BlockId>());
            way->second.push_back(block);
        }
    }
    return way;
}

void promote(Function& function, const Loop& loop, BlockId exit, Instruction load, ir::Replacements& replaced) {
    const GlobalId global = load.global;
    SsaVariable variable(load.type);
    variable.set_at_end(loop.preheader, ir::insert_last(function, loop.preheader, std::move(load)));
    std::vector<std::pair<BlockId, ValueId>> first_loads;
    for (const BlockId block : loop.blocks) {
        std::optional<ValueId> held;
        std::erase_if(function.blocks[block].code, [&](ValueId value) {
            const Instruction& it = function.values[value];
            if ((it.op != Op::load && it.op != Op::store) || it.global != global) return false;
            if (it.op == Op::store) held = it.operands[0];
            if (it.op == Op::load && held) replaced.set(value, *held);
            if (it.op == Op::load && !held) first_loads.emplace_back(block, value);
            return true;
        });
        if (held) variable.set_at_end(block, *held);
    }
    for (const auto& [block, value] : first_loads) replaced.set(value, variable.at_start(function, block));
    ir::insert_last(function, exit,
                    {.op = Op::store, .global = global, .operands = {variable.at_start(function, exit)}});
}

}  // namespace

bool promote_variables(Function& function, const Context& context) {
    if (!has_loops(function) || function.heat == ir::Heat::cold) return false;
    const LoopNest nest(function);
    const ir::Liveness liveness = ir::find_liveness(function);
    ir::Replacements replaced;
    for (const Loop& loop : nest.loops()) {
        const auto way_out = loop.is_innermost ? only_way_out(function, loop) : std::nullopt;
        if (!way_out) continue;
        int free_bytes = spare_registers + 1 - pressure_in(function, liveness, loop.blocks);
        std::optional<BlockId> exit;
        for (const GlobalId global : find_candidates(function, nest, loop, context.module)) {
            const Type type = context.module.globals[global].type;
            if (bytes_in(type) > free_bytes) continue;
            free_bytes -= bytes_in(type);
            if (!exit) exit = gather_edges(function, way_out->first, way_out->second);
            promote(function, loop, *exit, {.op = Op::load, .type = type, .global = global}, replaced);
        }
    }
    replaced.apply(function);
    return true;
}

}  // namespace pulo::opt
