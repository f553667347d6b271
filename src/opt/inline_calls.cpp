// Expands calls, callees first, and cleans up every function on the way. A call is expanded if that makes the program
// no bigger, counting what constant arguments fold away and a function that is no longer needed. For the VM, where
// size hardly matters, all small functions are expanded.
#include <algorithm>
#include <map>

#include "ir/build.hpp"
#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "opt/expand.hpp"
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

/// Past this size even `inline` is ignored, since nested expansion can double a program at each step.
constexpr int most_expanded = 0x10000;
/// The most instructions to copy in all, since some have no size, and a program may have many functions.
constexpr std::size_t most_copied = 250'000;
/// The bytes that one call may add, for the VM.
constexpr int light_allowance = 24;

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
    for (std::size_t at = 0; at < guard.parameters.size(); ++at) {
        const auto number = static_cast<std::uint16_t>(at);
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
    explicit Inliner(Context& context)
        : context_(context),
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
            if (expand_in(function) || context_.level == Level::light) clean_up(function, context_);
            sizes_[id] = size_of(function);
        }
    }

private:
    bool expand_in(Function& caller) {
        int size = size_of(caller);
        std::optional<Function> guard;
        return expand_calls(caller, [&](ValueId value) -> const Function* {
            const Instruction& call = caller.values[value];
            if (!can_expand(call.callee, context_) || copied_ > most_copied) return nullptr;
            if (should_expand(caller, size, call)) {
                size += sizes_[call.callee];
                copied_ += functions_[call.callee].values.size();
                return &functions_[call.callee];
            }
            // If this is its only call, ranges will remove the test from the function itself.
            if (context_.level == Level::light || sites_[call.callee] != 1) return nullptr;
            guard = guard_of(functions_[call.callee], call);
            return guard ? &*guard : nullptr;
        });
    }

    bool should_expand(const Function& caller, int caller_size, const Instruction& call) {
        const Function& callee = functions_[call.callee];
        const int size = sizes_[call.callee] - 1;  // without its return
        const int growth = size - size_of(caller, call);
        if (context_.level == Level::light) return growth <= light_allowance && !would_hide_fault(call);
        if (growth <= 0 || (callee.always_inline && caller_size < most_expanded)) return true;
        const int largest = callee.heat == caller.heat        ? largest_callee
                            : callee.heat == ir::Heat::normal ? largest_without_heat
                                                              : largest_of_other_heat;
        const bool fits = size <= largest && caller_size + size <= largest_caller;
        return (fits && growth * sites_[call.callee] <= size + 1) ||
               folded_size(caller, call) - 1 <= size_of(caller, call);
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

    Context& context_;
    Table<FunctionId, Function>& functions_;
    Table<FunctionId, int> sites_;
    Table<FunctionId, int> sizes_;
    std::size_t copied_ = 0;
    std::map<std::pair<FunctionId, std::vector<std::optional<std::uint16_t>>>, int> trials_;
};

}  // namespace

void inline_calls(Context& context) { Inliner(context).run(); }

}  // namespace pulo::opt
