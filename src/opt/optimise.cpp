// The order of the passes.
#include "opt/optimise.hpp"

#include "ir/edit.hpp"
#include "opt/passes.hpp"

namespace pulo::opt {
namespace {

constexpr int most_light_rounds = 2;
constexpr int most_full_rounds = 8;
constexpr int whole_program_rounds = 2;
/// Several times what any machine holds.
constexpr std::size_t most_instructions = 150'000;

/// Runs some passes on every function, and cleans up after each that changes it.
void improve(Context& context, std::initializer_list<FunctionPass> passes) {
    for (Function& function : context.module.functions) {
        if (function.external) continue;
        for (const FunctionPass pass : passes) {
            if (run(pass, function, context)) clean_up(function, context);
        }
    }
}

/// Each round lets the next see more: fewer calls give tighter ranges, and those give smaller functions.
void shrink_program(Context& context) {
    inline_calls(context);
    merge_twins(context);
    prune(context);
    apply_ranges(context);
    prune(context);
    narrow(context);
    remove_dead_stores(context);
    prune(context);
}

/// These passes undo some of what `clean_up` does, so it must not run again.
void finish(Context& context) {
    for (Function& function : context.module.functions) {
        if (function.external) continue;
        for (const FunctionPass pass : {spread_exits, tidy_blocks, sink_values, tidy_blocks}) {
            run(pass, function, context);
        }
    }
}

bool is_huge(const Module& module) {
    std::size_t instructions = 0;
    for (const Function& function : module.functions) {
        for (const Block& block : function.blocks) instructions += block.code.size();
    }
    return instructions > most_instructions;
}

void optimise_fully(Context& context) {
    // What the cheap passes cannot bring down to size is left for the code generator to refuse.
    if (is_huge(context.module)) {
        improve(context, {simplify, tidy_blocks});
        prune(context);
        if (is_huge(context.module)) return;
    }
    for (int round = 0; round < whole_program_rounds; ++round) {
        shrink_program(context);
        improve(context, {remove_idle_loops});
    }
    // Only now are sizes and call counts near what the code generator will see.
    inline_hot_calls(context);
    prune(context);
    shrink_program(context);
    // From here on, passes trade away knowledge of ranges for better code.
    improve(context, {simplify, fuse_bounds, share_divisions, share_work});
    improve(context, {rotate_loops, hoist_invariants});
    context.bytewise = true;
    shrink_program(context);
    tighten_loops(context);
    improve(context, {simplify, promote_variables, count_down, form_selects});
    narrow(context);
    improve(context, {simplify, merge_heads, merge_tails, flatten_choices});
    merge_twins(context);
    finish(context);
}

}  // namespace

void Context::analyse() {
    calls = ir::find_calls(module);
    effects = ir::find_effects(module, calls);
}

bool run(FunctionPass pass, Function& function, const Context& context) {
    if (!pass(function, context)) return false;
    ir::compact(function);
    return true;
}

void clean_up(Function& function, const Context& context) {
    const int most_rounds = context.level == Level::light ? most_light_rounds : most_full_rounds;
    bool changed = true;
    for (int round = 0; changed && round < most_rounds; ++round) {
        changed = false;
        for (const FunctionPass pass :
             {tidy_blocks, simplify, number_values, forward_memory, remove_dead_code, thread_jumps}) {
            changed |= run(pass, function, context);
        }
    }
    if (changed) run(tidy_blocks, function, context);
}

void optimise(Module& module, Level level) {
    for (Function& function : module.functions) ir::compact(function);
    Context context{module, level};
    prune(context);
    if (level == Level::light) {
        inline_calls(context);
    } else {
        optimise_fully(context);
    }
    prune(context);
}

}  // namespace pulo::opt
