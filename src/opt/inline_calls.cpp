// Expands calls, callees first, and cleans up every function on the way. A call is expanded if that makes the program
// no bigger, counting what constant arguments fold away and a function that is no longer needed; a call in a loop, or
// in a hot function, may cost some bytes. Exported and recursive functions are never expanded.
#include <algorithm>
#include <map>

#include "ir/build.hpp"
#include "ir/edit.hpp"
#include "ir/flow.hpp"
#include "ir/ops.hpp"
#include "opt/size.hpp"

namespace pulo::opt {
namespace {

/// The code generator's time grows faster than a function's size, so callers stop growing here.
constexpr int largest_caller = 3000;
/// The largest function that is tried out with constant arguments.
constexpr int largest_trial = 160;
/// The largest function that may lose its own heat.
constexpr int largest_of_other_heat = 24;

/// The bytes that one call may add: on the VM; in a loop; in a hot function.
constexpr int light_allowance = 24;
constexpr int loop_allowance = 4;
constexpr int hot_allowance = 20;

template <class Id>
Id shifted(Id id, std::size_t offset) {
    return static_cast<Id>(index(id) + offset);
}

/// Puts a copy of `callee` in place of the call at this position.
void expand(Function& caller, BlockId block, std::size_t position, const Function& callee, ir::Replacements& replaced) {
    const ValueId call = caller.blocks[block].code[position];
    const std::vector<ValueId> arguments = caller.values[call].operands;
    const Span span = caller.values[call].span;
    const BlockId rest = ir::split_block(caller, block, position + 1);
    caller.blocks[block].code.pop_back();
    const std::size_t first_value = caller.values.size();
    const std::size_t first_block = caller.blocks.size();

    for (Instruction copy : callee.values) {
        for (ValueId& operand : copy.operands) {
            const Instruction& source = callee.values[operand];
            operand = source.op == Op::parameter ? arguments[source.number] : shifted(operand, first_value);
        }
        caller.values.add(std::move(copy));
    }
    std::vector<ValueId> results;
    for (Block copy : callee.blocks) {
        for (ValueId& value : copy.code) value = shifted(value, first_value);
        for (BlockId& other : copy.predecessors) other = shifted(other, first_block);
        for (BlockId& other : copy.successors) other = shifted(other, first_block);
        Instruction& last = caller.values[copy.code.back()];
        const BlockId added = caller.blocks.add(std::move(copy));
        if (last.op != Op::leave) continue;
        results.insert(results.end(), last.operands.begin(), last.operands.end());
        last = {.op = Op::jump, .span = span};
        ir::add_edge(caller, added, rest);
    }
    ir::append(caller, block, {.op = Op::jump, .span = span});
    ir::add_edge(caller, block, shifted(BlockId::entry, first_block));
    if (callee.result != Type::none) replaced.set(call, ir::add_phi(caller, rest, callee.result, std::move(results)));
}

class Inliner {
public:
    explicit Inliner(Context& context)
        : context_(context),
          functions_(context.module.functions),
          sites_(functions_.size()),
          sizes_(functions_.size()) {
        for (const Function& function : functions_) {
            for (const Instruction& instruction : function.values) {
                if (instruction.op == Op::call) ++sites_[instruction.callee];
            }
        }
    }

    void run() {
        for (const FunctionId id : context_.calls.bottom_up) {
            Function& function = functions_[id];
            if (function.external) continue;
            // Cleaning first brings out the constant arguments, and drops the calls that never happen.
            if (context_.level == Level::full) clean_up(function, context_);
            if (expand_calls(function) || context_.level == Level::light) clean_up(function, context_);
            sizes_[id] = size_of(function);
        }
    }

private:
    bool expand_calls(Function& caller) {
        const ir::Loops loops = ir::find_loops(caller, ir::Dominators(caller));
        ir::Replacements replaced;
        int size = size_of(caller);
        bool changed = false;
        for (const BlockId block : caller.blocks.ids()) {
            for (std::size_t position = caller.blocks[block].code.size(); position-- > 0;) {
                const Instruction& call = caller.values[caller.blocks[block].code[position]];
                if (call.op != Op::call || !should_expand(caller, size, call, loops.depth(block))) continue;
                size += sizes_[call.callee];
                expand(caller, block, position, functions_[call.callee], replaced);
                changed = true;
            }
        }
        if (!changed) return false;
        replaced.apply(caller);
        ir::compact(caller);
        return true;
    }

    bool should_expand(const Function& caller, int caller_size, const Instruction& call, unsigned loop_depth) {
        const Function& callee = functions_[call.callee];
        if (callee.external || callee.exported || context_.calls.recursive.contains(call.callee)) return false;
        const int size = sizes_[call.callee] - 1;  // without its return
        const int growth = size - size_of(caller, call);
        if (context_.level == Level::light) {
            return growth <= light_allowance && !would_hide_fault(call);
        }
        if (growth <= 0 || (callee.always_inline && caller_size < most_expanded)) return true;
        const bool loses_heat = callee.heat != caller.heat && callee.heat != ir::Heat::normal;
        if (caller_size + size <= largest_caller && !(loses_heat && size > largest_of_other_heat)) {
            if (growth * sites_[call.callee] <= size + 1) return true;
        }
        int allowance = caller.heat == ir::Heat::hot ? hot_allowance : loop_depth > 0 ? loop_allowance : 0;
        if (caller.heat == ir::Heat::cold || callee.heat == ir::Heat::cold) allowance = 0;
        return folded_size(caller, call) - 1 - size_of(caller, call) <= allowance;
    }

    /// A fault is shown at the game's own line, which must stay on the call stack.
    bool would_hide_fault(const Instruction& call) const {
        const Function& callee = functions_[call.callee];
        const ir::Effects& effects = context_.effects[call.callee];
        return (effects.acts || effects.loops) && callee.span.file != call.span.file;
    }

    int folded_size(const Function& caller, const Instruction& call) {
        std::vector<std::optional<std::uint16_t>> constants;
        for (const ValueId argument : call.operands) constants.push_back(ir::constant_of(caller, argument));
        const bool has_constant =
            std::any_of(constants.begin(), constants.end(), [](auto it) { return it.has_value(); });
        if (!has_constant || sizes_[call.callee] > largest_trial) return sizes_[call.callee];
        const auto [entry, is_new] = trials_.try_emplace({call.callee, constants});
        if (!is_new) return entry->second;
        Function trial = functions_[call.callee];
        for (Instruction& value : trial.values) {
            if (value.op != Op::parameter) continue;
            if (const auto known = constants[value.number]) value = {.type = value.type, .number = *known};
        }
        ir::compact(trial);
        clean_up(trial, context_);
        return entry->second = size_of(trial);
    }

    /// Past this even `inline` is ignored, since nested expansion can double a program at each step.
    static constexpr int most_expanded = 0x10000;

    Context& context_;
    Table<FunctionId, Function>& functions_;
    Table<FunctionId, int> sites_;
    Table<FunctionId, int> sizes_;
    std::map<std::pair<FunctionId, std::vector<std::optional<std::uint16_t>>>, int> trials_;
};

}  // namespace

void inline_calls(Context& context) { Inliner(context).run(); }

}  // namespace pulo::opt
