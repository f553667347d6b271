// Turns a phi that only mirrors a global back into a load, where `forward_memory` gained nothing by it. A load asks
// for no register on the paths before it, and the code generator can leave its value in memory for as long as it likes.
#include <algorithm>

#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"
#include "opt/memory.hpp"

namespace pulo::opt {
namespace {

class Reloader {
public:
    Reloader(Function& function, const Context& context)
        : function_(function),
          context_(context),
          flow_(function, context),
          uses_(function),
          homes_(ir::find_homes(function)) {}

    bool run() {
        for (const BlockId block : function_.blocks.ids()) {
            Contents contents = flow_.on_entry(block, [&](const Holding& holding, const std::vector<ValueId>& inputs) {
                return mirror_of(block, holding, inputs);
            });
            for (const ValueId value : function_.blocks[block].code) contents.pass(function_, value, context_);
            flow_.set_at_end(block, std::move(contents));
        }
        ir::Replacements replaced;
        for (const Holding& holding : reloads_) {
            if (replaced(holding.value) != holding.value) continue;
            Instruction load{.op = Op::load, .type = function_.values[holding.value].type, .global = holding.global};
            if (holding.element) load.operands = {*holding.element};
            const BlockId block = homes_[holding.value];
            replaced.set(holding.value, function_.values.add(std::move(load)));
            std::vector<ValueId>& code = function_.blocks[block].code;
            code.insert(code.begin() + std::ssize(ir::phis_of(function_, block)), replaced(holding.value));
        }
        replaced.apply(function_);
        return !replaced.empty();
    }

private:
    std::optional<ValueId> mirror_of(BlockId block, const Holding& holding, const std::vector<ValueId>& inputs) {
        for (const ValueId phi : ir::phis_of(function_, block)) {
            if (function_.values[phi].operands != inputs) continue;
            if (!is_worth_register(block, phi)) reloads_.push_back({holding.global, holding.element, phi});
            return phi;
        }
        return std::nullopt;
    }

    /// It is if every path has just made the value, and the block uses it up.
    bool is_worth_register(BlockId block, ValueId phi) const {
        const std::vector<ValueId>& inputs = function_.values[phi].operands;
        for (std::size_t edge = 0; edge < inputs.size(); ++edge) {
            const BlockId from = function_.blocks[block].predecessors[edge];
            if (!ir::is_floating(function_.values[inputs[edge]].op) && homes_[inputs[edge]] != from) return false;
        }
        return std::all_of(uses_[phi].begin(), uses_[phi].end(), [&](ValueId user) { return homes_[user] == block; });
    }

    Function& function_;
    const Context& context_;
    ContentsFlow flow_;
    ir::Uses uses_;
    Table<ValueId, BlockId> homes_;
    std::vector<Holding> reloads_;
};

}  // namespace

bool reload_phis(Function& function, const Context& context) { return Reloader(function, context).run(); }

}  // namespace pulo::opt
