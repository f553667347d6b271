// The small clean-ups of a routine.

#include <algorithm>

#include "codegen/blocks.hpp"
#include "codegen/steps/passes.hpp"

namespace pulo::codegen {
namespace {

void sort_blocks(Routine& routine) {
    sort_in_reverse_postorder(routine.blocks);
    for (Block& block : routine.blocks) block.predecessors.clear();
    for (std::size_t at = 0; at < routine.blocks.size(); ++at) {
        for (const std::size_t next : routine.blocks[at].successors) routine.blocks[next].predecessors.push_back(at);
    }
}

void join_straight_runs(Routine& routine) {
    for (Block& block : routine.blocks) {
        while (block.successors.size() == 1 && block.steps.back().action == Action::jump) {
            Block& next = routine.blocks[block.successors[0]];
            if (next.predecessors.size() > 1) break;
            block.steps.pop_back();
            std::ranges::move(next.steps, std::back_inserter(block.steps));
            block.successors = std::exchange(next.successors, {});
        }
    }
}

/// Walks a block backwards, and calls `visit` with each step that is needed and whether its flags are.
template <class Visit>
void for_each_needed(const Routine& routine, Block& block, const std::vector<bool>& used, Visit visit) {
    bool flags_read = false;
    for (auto step = block.steps.rbegin(); step != block.steps.rend(); ++step) {
        const bool needed =
            flags_read || routine.has_effects(*step) || (step->result.exists() && used[step->result.id()]);
        if (needed) visit(*step, flags_read);
        flags_read = needed && reads_flags(step->action);
    }
}

}  // namespace

void tidy_flow(Routine& routine) {
    const auto only_jumps = [](const Block& block) { return block.steps[0].action == Action::jump; };
    for (Block& block : routine.blocks) skip_empty_blocks(block, routine.blocks, only_jumps);
    sort_blocks(routine);
    join_straight_runs(routine);
    sort_blocks(routine);
}

void cut_long_blocks(Routine& routine) {
    constexpr std::size_t most_steps = 256;
    std::vector<Block>& blocks = routine.blocks;
    const std::size_t count = blocks.size();
    for (std::size_t first = 0; first < count; ++first) {
        if (blocks[first].steps.size() <= most_steps) continue;
        Block whole = std::exchange(blocks[first], {});
        std::size_t piece = first;
        int saved = 0;
        for (Step& step : whole.steps) {
            const bool may_start = !reads_flags(step.action) && !step.keeps_carry && step.action <= Action::call;
            if (may_start && saved == 0 && blocks[piece].steps.size() >= most_steps) {
                blocks[piece].steps.push_back({.action = Action::jump, .span = step.span});
                blocks[piece].successors = {blocks.size()};
                piece = blocks.size();
                blocks.emplace_back();
            }
            saved += step.action == Action::save ? 1 : step.action == Action::restore ? -1 : 0;
            blocks[piece].steps.push_back(std::move(step));
        }
        blocks[piece].successors = std::move(whole.successors);
    }
    if (blocks.size() > count) sort_blocks(routine);
}

void remove_dead_steps(Routine& routine) {
    std::vector<bool> used(routine.variables);
    for (bool grew = true; grew;) {
        grew = false;
        for (auto block = routine.blocks.rbegin(); block != routine.blocks.rend(); ++block) {
            for_each_needed(routine, *block, used, [&](const Step& step, bool) {
                for_each_use(routine, step, [&](Byte variable) {
                    grew |= !used[variable.id()];
                    used[variable.id()] = true;
                });
            });
        }
    }
    for (Block& block : routine.blocks) {
        std::vector<Step> kept;
        for_each_needed(routine, block, used, [&](const Step& step, bool flags_read) {
            kept.push_back(step);
            kept.back().gives_carry &= flags_read;
            for_each_result(kept.back(), [&](Byte& result) { result = used[result.id()] ? result : Byte(); });
        });
        block.steps.assign(std::make_move_iterator(kept.rbegin()), std::make_move_iterator(kept.rend()));
    }
}

void fuse_tests(Routine& routine) {
    const std::vector<unsigned> uses = count_uses(routine);
    for (Block& block : routine.blocks) {
        std::vector<Step> kept;
        for (Step& step : block.steps) {
            if (reads_answer(step.action) && kept.size() >= 2) {
                const Step& test = kept.back();
                const Step& truth = kept[kept.size() - 2];
                if (test.action == Action::equal && test.y.is(0) && truth.action == Action::truth &&
                    test.x == truth.result && uses[test.x.id()] == 1) {
                    step.negated = step.negated == truth.negated;
                    kept.resize(kept.size() - 2);
                }
            }
            kept.push_back(std::move(step));
        }
        block.steps = std::move(kept);
    }
}

void save_across_recursion(Routine& routine, ir::FunctionId function, const ir::CallGraph& calls) {
    if (!calls.recursive.contains(function)) return;
    Liveness liveness = find_liveness(routine);
    for (std::size_t at = 0; at < routine.blocks.size(); ++at) {
        std::vector<Step>& steps = routine.blocks[at].steps;
        VariableSet& live = liveness.out[at];
        for (auto position = std::ssize(steps); position-- > 0;) {
            const Step step = steps[static_cast<std::size_t>(position)];
            if (step.action == Action::call && calls.can_reenter(function, step.callee)) {
                auto call = position;
                for (const Byte variable : live) {
                    if (routine.changes(step, variable)) continue;
                    steps.insert(steps.begin() + call + 1,
                                 {.action = Action::restore, .result = variable, .span = step.span});
                    steps.insert(steps.begin() + call++, {.action = Action::save, .x = variable, .span = step.span});
                }
            }
            live.step_back(routine, step);
        }
    }
}

}  // namespace pulo::codegen
