// Decides which rounds to try: mostly a new state for the head of one loop or for the entry, and now and then a wider
// search with the states as they are. When rounds stop gaining, it starts one part afresh, and keeps the best result.

#include "codegen/select/planner.hpp"

#include <algorithm>
#include <numeric>

#include "codegen/select/proposals.hpp"
#include "codegen/select/solution.hpp"

namespace pulo::codegen {
namespace {

Round trial(Region region) { return {std::move(region), 3, 2, 2}; }
Round polish(Region region) { return {std::move(region), 12, 4, 3}; }

class Planner {
public:
    explicit Planner(const Task& task)
        : task_(task), blocks_(task.routine.blocks), loops_(find_loops(task.routine)), solution_(task) {}

    Plan run(std::size_t work) {
        begin();
        const std::size_t idle_rounds =
            3 + 24 * loops_.size() + 3 * task_.routine.parameters.size() + blocks_.size() / 8;
        const std::size_t idle_starts = 2 + 10 * loops_.size();
        std::optional<Plan> best;
        std::vector<Option> best_options(blocks_.size());
        for (std::size_t failures = 0; !best || (solution_.work() < work && failures < idle_starts); ++failures) {
            if (best) shake(best_options);
            for (std::size_t idle = 0; solution_.work() < work && idle < idle_rounds;) {
                idle = solution_.improve(next_round()) ? 0 : idle + 1;
            }
            Plan plan = solution_.assemble();
            if (best && plan.cost >= best->cost) continue;
            best = std::move(plan);
            failures = 0;
            for (std::size_t block = 0; block < blocks_.size(); ++block) best_options[block] = solution_.chosen(block);
        }
        best->work = solution_.work();
        return std::move(*best);
    }

private:
    bool chance(float odds) { return roll(dice_) < odds; }
    Proposer proposer(std::size_t head) { return {task_, solution_.outlook(head), dice_}; }

    void begin() {
        Round round = trial(Region(blocks_.size()));
        std::iota(round.region.begin(), round.region.end(), 0);
        solution_.look_ahead(round);
        if (!loops_.empty()) solution_.look_ahead(round);  // so that wishes have come round the loops
        round.guides[0] = entry_state({});
        for (const Region& loop : loops_) round.guides[loop[0]] = proposer(loop[0]).fresh(0);
        solution_.improve(round);
    }

    Round next_round() {
        const std::size_t centre = any_block();
        const std::vector<const Region*> around = loops_around(centre);
        const bool has_parameters = !task_.routine.parameters.empty();
        if (chance(0.15F) || (around.empty() && (!has_parameters || chance(0.5F)))) {
            Round round = polish(window(centre));
            for (const std::size_t block : round.region) {
                const bool stays = solution_.is_head(block) || (blocks_[block].predecessors.size() > 1 && chance(0.7F));
                if (stays) round.guides[block] = solution_.chosen(block).entry;
            }
            return round;
        }
        if (around.empty() || (has_parameters && chance(0.1F))) {
            Round round = trial(window(0));
            round.guides[0] = entry_state(proposal(0));
            return round;
        }
        const Region& loop = *around[chance(0.6F) ? around.size() - 1 : pick(dice_, around.size())];
        Round round = trial(with_neighbours(loop));
        round.guides[loop[0]] = proposal(loop[0]);
        return round;
    }

    /// Goes back to these options, and then starts some part afresh.
    void shake(const std::vector<Option>& options) {
        for (std::size_t block = 0; block < blocks_.size(); ++block) solution_.set_chosen(block, options[block]);
        const std::size_t centre = any_block();
        const std::vector<const Region*> around = loops_around(centre);
        Round round = trial(around.empty() ? window(centre) : with_neighbours(*around[0]));
        round.starts_afresh = true;
        for (const std::size_t block : round.region) {
            if (!solution_.is_head(block) || chance(0.3F)) continue;
            const State state = proposer(block).fresh(noisy);
            round.guides[block] = block == 0 ? entry_state(state) : state;
        }
        solution_.improve(round);
    }

    /// The more a block costs, the likelier.
    std::size_t any_block() {
        const auto share = [&](std::size_t block) { return solution_.chosen(block).cost + 1; };
        float left = 0;
        for (std::size_t block = 0; block < blocks_.size(); ++block) left += share(block);
        left *= roll(dice_);
        std::size_t block = 0;
        for (; block + 1 < blocks_.size() && left >= share(block); ++block) left -= share(block);
        return block;
    }

    /// The outermost first.
    std::vector<const Region*> loops_around(std::size_t block) const {
        std::vector<const Region*> around;
        for (const Region& loop : loops_) {
            if (std::ranges::binary_search(loop, block)) around.push_back(&loop);
        }
        return around;
    }

    Region window(std::size_t centre) const {
        constexpr std::size_t reach = 16;
        const std::size_t first = centre - std::min(centre, reach);
        Region region(std::min(blocks_.size() - first, 2 * reach));
        std::iota(region.begin(), region.end(), first);
        return region;
    }

    Region with_neighbours(const Region& loop) const {
        Region region = blocks_[loop[0]].predecessors;
        for (const std::size_t block : loop) std::ranges::copy(blocks_[block].successors, std::back_inserter(region));
        std::ranges::sort(region);
        region.erase(std::unique(region.begin(), region.end()), region.end());
        return region;
    }

    /// What some block before leaves, a new start, or most often a small change.
    State proposal(std::size_t head) {
        const std::vector<std::size_t>& before = blocks_[head].predecessors;
        State state = solution_.chosen(head).entry;
        if (!before.empty() && chance(0.15F)) {
            state = solution_.chosen(before[pick(dice_, before.size())]).exit;
        } else {
            state = chance(0.2F) ? proposer(head).fresh(noisy) : proposer(head).varied(state);
        }
        solution_.outlook(head).judge(state, Rates(0));  // to drop what is of no use there
        return state;
    }

    State entry_state(const State& wanted) {
        if (task_.convention.parameters.empty()) return proposer(0).as_entry(wanted);
        State fixed;
        for (std::size_t at = 0; at < task_.routine.parameters.size(); ++at) {
            const Byte parameter = task_.routine.parameters[at];
            if (solution_.outlook(0).find(parameter) != nullptr)
                fixed.set(*task_.convention.parameters[at], parameter, true);
        }
        return fixed;
    }

    static constexpr float noisy = 0.8F;

    const Task& task_;
    const std::vector<Block>& blocks_;
    std::vector<Region> loops_;
    Solution solution_;
    Dice dice_;
};

}  // namespace

Plan plan_function(const Task& task, std::size_t work) { return Planner(task).run(work); }

}  // namespace pulo::codegen
