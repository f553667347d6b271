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
/// The largest functions that are expanded at all: into a caller of their own heat; a plain one into a hot or cold
/// caller; and any other. Past these a call costs next to nothing, and keeps a name in listings and reports.
constexpr int largest_callee = 200;
constexpr int largest_without_heat = 60;
constexpr int largest_of_other_heat = 24;

/// The bytes that one call may add: on the VM; in a loop; in a hot function.
constexpr int light_allowance = 24;
constexpr int loop_allowance = 4;
constexpr int hot_allowance = 10;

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

/// If the function starts by leaving unless a parameter is some constant, as a handler with a pattern does: a function
/// that makes just that test, and then makes the call.
std::optional<Function> guard_of(const Function& callee, const Instruction& call) {
    const Block& entry = callee.blocks[BlockId::entry];
    const Instruction& branch = callee.values[entry.code.back()];
    if (branch.op != Op::branch || callee.result != Type::none) return std::nullopt;
    const Instruction& test = callee.values[branch.operands[0]];
    const bool compares = ir::is_equality(test.op) && ir::constant_of(callee, test.operands[1]);
    const Instruction& tested = compares ? callee.values[test.operands[0]] : test;
    const Block& otherwise = callee.blocks[entry.successors[test.op == Op::equal ? 1 : 0]];
    if (tested.op != Op::parameter || entry.code.size() != (compares ? 2 : 1)) return std::nullopt;
    if (callee.values[otherwise.code[0]].op != Op::leave) return std::nullopt;

    Function guard{.parameters = callee.parameters};
    Instruction onward = call;
    for (std::uint16_t number = 0; number < guard.parameters.size(); ++number) {
        onward.operands[number] =
            guard.values.add({.op = Op::parameter, .type = guard.parameters[number], .number = number});
    }
    const ValueId wanted = ir::constant(guard, tested.type, compares ? callee.values[test.operands[1]].number : 0);
    const BlockId start = guard.blocks.add({});
    const ValueId fits = ir::append(guard, start,
                                    {.op = Op::equal,
                                     .type = Type::byte,
                                     .operands = {onward.operands[tested.number], wanted},
                                     .span = branch.span});
    ir::append(guard, start, {.op = Op::branch, .operands = {fits}, .span = branch.span});
    for (const bool calls : {true, false}) {
        const BlockId arm = guard.blocks.add({});
        ir::add_edge(guard, start, arm);
        if (calls) ir::append(guard, arm, onward);
        ir::append(guard, arm, {.op = Op::leave});
    }
    return guard;
}

class Inliner {
public:
    Inliner(Context& context, bool is_generous)
        : context_(context),
          is_generous_(is_generous),
          functions_(context.module.functions),
          sites_(functions_.size()),
          sizes_(functions_.size()) {
        const std::vector<FunctionId>& order = context.calls.bottom_up;
        std::for_each(order.rbegin(), order.rend(), [&](FunctionId id) {
            // The calls in an `inline` function will be made wherever it is called.
            const int copies = functions_[id].always_inline ? std::max(sites_[id], 1) : 1;
            for (const Instruction& it : functions_[id].values) {
                if (it.op == Op::call) sites_[it.callee] = std::min(sites_[it.callee] + copies, most_expanded);
            }
        });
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
                if (call.op != Op::call || !can_expand(call.callee)) continue;
                if (should_expand(caller, size, call, loops.depth(block))) {
                    size += sizes_[call.callee];
                    expand(caller, block, position, functions_[call.callee], replaced);
                    changed = true;
                } else if (const auto guard =
                               wants_guard(call.callee) ? guard_of(functions_[call.callee], call) : std::nullopt) {
                    expand(caller, block, position, *guard, replaced);
                    changed = true;
                }
            }
        }
        if (!changed) return false;
        replaced.apply(caller);
        ir::compact(caller);
        return true;
    }

    bool can_expand(FunctionId callee) const {
        return !functions_[callee].external && !functions_[callee].exported &&
               !context_.calls.recursive.contains(callee);
    }

    /// Ranges then remove the test from the function itself.
    bool wants_guard(FunctionId callee) const { return context_.level == Level::full && sites_[callee] == 1; }

    bool should_expand(const Function& caller, int caller_size, const Instruction& call, unsigned loop_depth) {
        const Function& callee = functions_[call.callee];
        const int size = sizes_[call.callee] - 1;  // without its return
        const int growth = size - size_of(caller, call);
        if (context_.level == Level::light) return growth <= light_allowance && !would_hide_fault(call);
        if (growth <= 0 || (callee.always_inline && caller_size < most_expanded)) return true;

        int allowance = 0;
        if (is_generous_ && caller.heat != ir::Heat::cold && callee.heat != ir::Heat::cold) {
            const bool is_hot = caller.heat == ir::Heat::hot && (loop_depth > 0 || callee.heat == ir::Heat::hot);
            allowance = is_hot ? hot_allowance : loop_depth > 0 || caller.heat == ir::Heat::hot ? loop_allowance : 0;
        }
        const int largest = callee.heat == caller.heat        ? largest_callee
                            : callee.heat == ir::Heat::normal ? largest_without_heat
                                                              : largest_of_other_heat;
        if (size <= largest && caller_size + size <= largest_caller &&
            growth * sites_[call.callee] <= size + 1 + 2 * allowance)
            return true;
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
    bool is_generous_;
    Table<FunctionId, Function>& functions_;
    Table<FunctionId, int> sites_;
    Table<FunctionId, int> sizes_;
    std::map<std::pair<FunctionId, std::vector<std::optional<std::uint16_t>>>, int> trials_;
};

}  // namespace

void inline_calls(Context& context, Inlining manner) { Inliner(context, manner == Inlining::for_speed).run(); }

}  // namespace pulo::opt
