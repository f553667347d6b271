#include "opt/frequency.hpp"

#include <algorithm>
#include <cmath>

#include "ir/flow.hpp"

namespace pulo::opt {
namespace {

constexpr double laps = 6;

}  // namespace

// `share` is the chance of reaching a block in one lap of its loop. What leaves a loop takes nothing from what stays.
Table<BlockId, double> guess_frequencies(const Function& function) {
    const ir::Loops loops = ir::find_loops(function, ir::Dominators(function));
    Table<BlockId, double> share(function.blocks.size());
    share[BlockId::entry] = 1;
    Table<BlockId, double> runs(function.blocks.size());
    for (const BlockId block : function.blocks.ids()) {
        const double own = std::min(share[block], 1.0);
        runs[block] = own * std::pow(laps, loops.depth(block));
        const std::vector<BlockId>& exits = function.blocks[block].successors;
        const std::optional<ir::LoopId> loop = loops.innermost[block];
        const auto stays = [&](BlockId next) { return !loop || loops.all[*loop].contains(next); };
        const auto staying = static_cast<double>(std::count_if(exits.begin(), exits.end(), stays));
        for (const BlockId next : exits) {
            if (next > block) share[next] += stays(next) ? own / staying : own;
        }
    }
    return runs;
}

}  // namespace pulo::opt
