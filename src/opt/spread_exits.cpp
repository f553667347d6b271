// Gives each jump to a bare `leave` a `leave` of its own, which is shorter, lets a call before it become a jump, and
// keeps a result in the flags.
#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "opt/duplicate.hpp"

namespace pulo::opt {

bool spread_exits(Function& function, const Context& /*context*/) {
    Duplicator duplicator(function);
    for (const BlockId exit : function.blocks.ids()) {
        const std::size_t phis = ir::phis_of(function, exit).size();
        if (ir::terminator(function, exit).op != Op::leave || function.blocks[exit].code.size() != phis + 1) continue;
        IdSet<BlockId> done;
        for (const BlockId from : std::vector(function.blocks[exit].predecessors)) {
            const bool gains = phis > 0 || function.blocks[from].successors.size() == 1;
            if (gains && done.insert(from) && function.blocks[exit].predecessors.size() > 1)
                duplicator.copy_for(exit, from);
        }
    }
    return duplicator.finish();
}

}  // namespace pulo::opt
