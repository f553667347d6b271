// Moves arithmetic and loads down to the block that needs them, so that other paths skip them and registers are held
// for less long. Nothing moves into a loop. Steps that cost nothing to repeat (the extension of a byte, and a
// comparison with a constant that a branch tests) are redone in each block that uses them.
#include <algorithm>

#include "ir/edit.hpp"
#include "ir/flow.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"
#include "opt/memory.hpp"

namespace pulo::opt {
namespace {

bool is_repeatable_for(const Function& function, const Instruction& it, const Instruction& user) {
    const bool has_constant = it.operands.size() == 2 && ir::is_floating(function.values[it.operands[1]].op);
    if (ir::is_comparison(it.op)) return user.op == Op::branch && has_constant;
    return it.op == Op::pair && has_constant && user.op != Op::phi;
}

bool repeat_cheap_steps(Function& function) {
    const Table<ValueId, BlockId> homes = ir::find_homes(function);
    bool changed = false;
    for (const BlockId block : function.blocks.ids()) {
        std::vector<ValueId> code;
        for (const ValueId user : function.blocks[block].code) {
            for (std::size_t at = 0; at < function.values[user].operands.size(); ++at) {
                const ValueId operand = function.values[user].operands[at];
                if (homes[operand] == block ||
                    !is_repeatable_for(function, function.values[operand], function.values[user]))
                    continue;
                code.push_back(function.values.add(function.values[operand]));
                function.values[user].operands[at] = code.back();
                changed = true;
            }
            code.push_back(user);
        }
        function.blocks[block].code = std::move(code);
    }
    return changed;
}

class Sinker {
public:
    Sinker(Function& function, const Context& context)
        : function_(function),
          context_(context),
          dominators_(function),
          loops_(ir::find_loops(function, dominators_)),
          uses_(function),
          homes_(ir::find_homes(function)) {}

    // Users first, so that a whole expression goes down together.
    bool run() {
        bool changed = false;
        for (std::size_t number = function_.blocks.size(); number-- > 0;) {
            const auto block = static_cast<BlockId>(number);
            std::vector<ValueId>& code = function_.blocks[block].code;
            for (std::size_t position = code.size(); position-- > 0;) {
                const BlockId target = best_home(block, position);
                if (target == block) continue;
                std::vector<ValueId>& there = function_.blocks[target].code;
                there.insert(there.begin() + std::ssize(ir::phis_of(function_, target)), code[position]);
                homes_[code[position]] = target;
                code.erase(code.begin() + static_cast<std::ptrdiff_t>(position));
                changed = true;
            }
        }
        return changed;
    }

private:
    BlockId nearest_to_uses(ValueId value) const {
        std::optional<BlockId> nearest;
        for (const ValueId user : uses_[value]) {
            const Instruction& it = function_.values[user];
            for (std::size_t at = 0; at < it.operands.size(); ++at) {
                if (it.operands[at] != value) continue;
                const BlockId place = it.op == Op::phi ? function_.blocks[homes_[user]].predecessors[at] : homes_[user];
                nearest = dominators_.common(nearest.value_or(place), place);
            }
        }
        return nearest.value_or(homes_[value]);
    }

    BlockId best_home(BlockId home, std::size_t position) const {
        const ValueId value = function_.blocks[home].code[position];
        const Instruction& it = function_.values[value];
        if (!ir::is_arithmetic(it.op) && (it.op != Op::load || has_effect(it, context_))) return home;
        const bool is_read = it.op == Op::load && !context_.module.globals[it.global].constant;
        int bytes_needed = 0;
        for (const ValueId operand : it.operands) {
            if (!ir::is_floating(function_.values[operand].op))
                bytes_needed += function_.values[operand].type == Type::word ? 2 : 1;
        }
        const bool can_pass_joins = !is_read && bytes_needed <= (it.type == Type::word ? 2 : 1);

        std::vector<BlockId> path;
        for (BlockId block = nearest_to_uses(value); block != home; block = dominators_.parent(block))
            path.push_back(block);
        BlockId best = home;
        for (BlockId above = home; !path.empty(); above = path.back(), path.pop_back()) {
            const BlockId next = path.back();
            if (function_.blocks[next].predecessors.size() > 1 && !can_pass_joins) break;
            if (is_read && may_change(above, above == home ? position : 0, it.global)) break;
            const std::optional<ir::LoopId> loop = loops_.innermost[next];
            if (!loop || loops_.all[*loop].contains(home)) best = next;
        }
        return best;
    }

    bool may_change(BlockId block, std::size_t position, GlobalId global) const {
        const std::vector<ValueId>& code = function_.blocks[block].code;
        return std::any_of(code.begin() + static_cast<std::ptrdiff_t>(position), code.end(),
                           [&](ValueId value) { return may_write(function_.values[value], global, context_); });
    }

    Function& function_;
    const Context& context_;
    ir::Dominators dominators_;
    ir::Loops loops_;
    ir::Uses uses_;
    Table<ValueId, BlockId> homes_;
};

}  // namespace

bool sink_values(Function& function, const Context& context) {
    const bool repeated = repeat_cheap_steps(function);
    if (repeated) remove_dead_code(function, context);
    return Sinker(function, context).run() || repeated;
}

}  // namespace pulo::opt
