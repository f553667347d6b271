// Decides which rounds to try: a new state for the head of one loop or for the entry, or a wider search of one stretch
// with the states as they are. Each such lead gets work in step with what its code costs, so a small inner loop gets
// many rounds. When no lead gains any more, one part is started afresh, and the best result is kept.

#include "codegen/select/planner.hpp"

#include <algorithm>
#include <numeric>

#include "codegen/select/proposals.hpp"
#include "codegen/select/solution.hpp"

namespace pulo::codegen {
namespace {

// How many paths, entries and exits each kind of round keeps.
Round glance(Region region) { return {std::move(region), 1, 1, 1}; }
Round trial(Region region) { return {std::move(region), 3, 2, 2}; }
Round polish(Region region) { return {std::move(region), 12, 4, 3}; }

class Planner {
public:
    explicit Planner(const Task& task)
        : task_(task), blocks_(task.routine.blocks), loops_(find_loops(task.routine)), solution_(task) {}

    Plan run(std::size_t work) {
        begin(work);
        find_leads();
        const std::size_t idle_starts = 2 + 10 * loops_.size();
        std::optional<Plan> best;
        std::vector<Option> best_options(blocks_.size());
        for (std::size_t failures = 0; !best || (solution_.work() < work && failures < idle_starts); ++failures) {
            if (best) shake(best_options);
            while (solution_.work() < work && follow_a_lead()) continue;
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
    struct Lead {
        Region region;
        std::optional<std::size_t> head;  ///< for which to propose states
        float share = 0;                  ///< of the work
        std::size_t patience = 0;         ///< how many rounds may fail in a row
        std::size_t idle = 0;
        float spent = 0;
    };

    bool chance(float odds) { return roll(dice_) < odds; }
    Proposer proposer(std::size_t head) { return {task_, solution_.outlook(head), dice_}; }

    void begin(std::size_t work) {
        constexpr std::size_t work_of_trial = 150;  // for each step
        std::size_t steps = 0;
        for (const Block& block : blocks_) steps += block.steps.size();
        const bool is_hasty = task_.effort <= Options::hasty || (work < steps * work_of_trial && steps > window_steps);
        Round round = (is_hasty ? glance : trial)(Region(blocks_.size()));
        std::iota(round.region.begin(), round.region.end(), 0);
        solution_.look_ahead(round);
        if (!loops_.empty()) solution_.look_ahead(round);  // so that wishes have come round the loops
        round.guides[0] = entry_state({});
        for (const Region& loop : loops_) round.guides[loop[0]] = proposer(loop[0]).fresh(0);
        solution_.improve(round);
    }

    float cost_of(const Region& region) const {
        float cost = 1;
        for (const std::size_t block : region) cost += solution_.chosen(block).cost;
        return cost;
    }

    void find_leads() {
        for (const Region& loop : loops_) {
            leads_.push_back(
                {with_neighbours(loop), loop[0], cost_of(loop), 6 + 4 * solution_.outlook(loop[0]).wishes().size()});
        }
        for (std::size_t first = 0; first < blocks_.size();) {
            const Region region = window(first);
            leads_.push_back({region, std::nullopt, cost_of(region) / 2, 2});
            const bool is_cut_short = region.back() + 1 < blocks_.size();
            first += ((is_cut_short ? region.size() : window_blocks) * 3 + 3) / 4;  // so that they overlap
        }
        const std::size_t parameters = task_.routine.parameters.size();
        if (parameters > 0) leads_.push_back({window(0), 0, cost_of(window(0)) / 4, 5 * parameters});
    }

    /// False if none is left.
    bool follow_a_lead() {
        const auto lead = std::ranges::min_element(
            leads_, {}, [](const Lead& one) { return std::pair(one.idle >= one.patience, one.spent / one.share); });
        if (lead->idle >= lead->patience) return false;
        const std::size_t before = solution_.work();
        ++lead->idle;
        if (solution_.improve(round_for(*lead))) wake_leads(lead->region);
        lead->spent += static_cast<float>(solution_.work() - before);
        return true;
    }

    void wake_leads(const Region& changed) {
        for (Lead& lead : leads_) {
            if (lead.region.front() <= changed.back() && changed.front() <= lead.region.back()) lead.idle = 0;
        }
    }

    Round round_for(const Lead& lead) {
        if (lead.head) {
            Round round = trial(lead.region);
            const State state = proposal(*lead.head);
            round.guides[*lead.head] = lead.head == 0 ? entry_state(state) : state;
            return round;
        }
        Round round = polish(lead.region);
        for (const std::size_t block : round.region) {
            const bool stays = solution_.is_head(block) || (blocks_[block].predecessors.size() > 1 && chance(0.7F));
            if (stays) round.guides[block] = solution_.chosen(block).entry;
        }
        return round;
    }

    /// Goes back to these options, and then starts some part afresh.
    void shake(const std::vector<Option>& options) {
        for (std::size_t block = 0; block < blocks_.size(); ++block) solution_.set_chosen(block, options[block]);
        const auto luck = [&](const Lead& lead) { return lead.share * roll(dice_); };
        std::vector<float> draws(leads_.size());
        std::ranges::transform(leads_, draws.begin(), luck);
        Round round = trial(leads_.begin()[std::ranges::max_element(draws) - draws.begin()].region);
        wake_leads(round.region);
        round.starts_afresh = true;
        for (const std::size_t block : round.region) {
            if (!solution_.is_head(block) || chance(0.3F)) continue;
            const State state = proposer(block).fresh(noisy);
            round.guides[block] = block == 0 ? entry_state(state) : state;
        }
        solution_.improve(round);
    }

    Region window(std::size_t first) const {
        Region region;
        for (std::size_t at = first, steps = 0;
             at < blocks_.size() && region.size() < window_blocks && steps < window_steps; ++at) {
            region.push_back(at);
            steps += blocks_[at].steps.size();
        }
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
    static constexpr std::size_t window_blocks = 32;
    static constexpr std::size_t window_steps = 1024;

    const Task& task_;
    const std::vector<Block>& blocks_;
    std::vector<Region> loops_;
    Solution solution_;
    std::vector<Lead> leads_;
    Dice dice_;
};

}  // namespace

Plan plan_function(const Task& task, std::size_t work) { return Planner(task).run(work); }

}  // namespace pulo::codegen
