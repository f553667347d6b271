#include "codegen/limits.hpp"

#include <algorithm>

#include "codegen/byte.hpp"
#include "ir/id_set.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"

namespace pulo::codegen {
namespace {

/// Each may take two anchors, and two more are for the near area and the frames.
constexpr std::size_t most_globals = Byte::most_anchors / 2 - 2;
constexpr std::size_t most_live_values = 250;

std::size_t most_alive_in(const ir::Function& function) {
    const ir::Liveness liveness = ir::find_liveness(function);
    std::size_t most = 0;
    for (const ir::BlockId block : function.blocks.ids()) {
        ir::IdSet<ir::ValueId> live;
        std::size_t count = liveness.out[block].size();
        for (const ir::ValueId value : liveness.out[block]) live.insert(value);
        const std::vector<ir::ValueId>& code = function.blocks[block].code;
        for (auto value = code.rbegin(); value != code.rend() && function.values[*value].op != ir::Op::phi; ++value) {
            most = std::max(most, count);
            if (live.contains(*value)) --count;
            for (const ir::ValueId operand : function.values[*value].operands) {
                if (!ir::is_floating(function.values[operand].op) && live.insert(operand)) ++count;
            }
        }
    }
    return most;
}

}  // namespace

bool is_within_limits(const ir::Module& module, Diagnostics& diagnostics) {
    bool fits = module.globals.size() <= most_globals;
    if (!fits) {
        diagnostics.error(
            module.globals[static_cast<ir::GlobalId>(most_globals)].span,
            "the game has {} variables and tables, and a cartridge or tape can have {}; put some into arrays",
            module.globals.size(), most_globals);
    }
    for (const ir::Function& function : module.functions) {
        const std::size_t alive = function.external ? 0 : most_alive_in(function);
        if (alive <= most_live_values) continue;
        diagnostics.error(
            function.span,
            "'{}' needs {} values at once, and on a cartridge or tape a function can have {}; keep some in an array",
            function.name, alive, most_live_values);
        fits = false;
    }
    return fits;
}

}  // namespace pulo::codegen
