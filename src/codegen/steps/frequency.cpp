// Guesses how often each block runs, after Wu and Larus: odds for each branch, then each loop's chance of going round.

#include <algorithm>
#include <numeric>

#include "codegen/steps/passes.hpp"

namespace pulo::codegen {
namespace {

constexpr float usual_rounds = 8;  // of a loop that counts to a variable
constexpr float most_rounds = 16;
constexpr float early_exit_odds = 0.15F;

class FrequencyEstimate {
public:
    FrequencyEstimate(Routine& routine, const ir::Module& module)
        : blocks_(routine.blocks),
          module_(module),
          loops_(find_loops(routine)),
          innermost_(blocks_.size()),
          rounds_(blocks_.size(), 1) {}

    void run() {
        for (const std::vector<std::size_t>& loop : loops_) {
            for (const std::size_t block : loop) innermost_[block] = &loop;
        }
        for (std::size_t block = 0; block < blocks_.size(); ++block) guess_odds(block);
        for (auto loop = loops_.rbegin(); loop != loops_.rend(); ++loop) {
            rounds_[loop->front()] = 1 / std::max(1 - spread(*loop), 1 / most_rounds);
        }
        std::vector<std::size_t> all(blocks_.size());
        std::iota(all.begin(), all.end(), 0);
        spread(all);
    }

private:
    /// The last step before the end of a block, or of the single path into it, that sets the variable.
    const Step* setter_of(Byte variable, std::size_t block) const {
        for (int hops = 0; hops < 4; ++hops, block = blocks_[block].predecessors[0]) {
            const std::vector<Step>& steps = blocks_[block].steps;
            const auto found =
                std::find_if(steps.rbegin(), steps.rend(), [&](const Step& step) { return step.result == variable; });
            if (found != steps.rend()) return &*found;
            if (blocks_[block].predecessors.size() != 1) break;
        }
        return nullptr;
    }

    /// If the block ends by testing a counter: about how many rounds that takes.
    std::optional<float> counted_rounds(std::size_t block) const {
        const std::vector<Step>& steps = blocks_[block].steps;
        if (steps.back().action != Action::branch) return std::nullopt;
        if (steps.back().odds) return most_rounds;
        const Step& test = steps[steps.size() - 2];
        const Step* count = test.x.is_variable() ? setter_of(test.x, block) : nullptr;
        if (count == nullptr) return std::nullopt;
        if (count->action == Action::bit_or || count->action == Action::add_carry) return most_rounds;
        if (count->action != Action::add || !count->y.is_number()) return std::nullopt;
        const Step* start = setter_of(test.x, blocks_[innermost_[block]->front()].predecessors[0]);
        if (start == nullptr || start->action != Action::copy || !start->x.is_constant() ||
            start->x.kind() != test.y.kind())
            return usual_rounds;
        const int stride = count->y.signed_number();
        const int distance = ((test.y.offset() - start->x.offset()) * (stride < 0 ? -1 : 1) - 1) & 0xFF;
        return std::min(most_rounds, static_cast<float>(distance + 1) / static_cast<float>(std::abs(stride)));
    }

    bool has_counter(const std::vector<std::size_t>& loop) const {
        return std::ranges::any_of(blocks_[loop[0]].predecessors,
                                   [&](std::size_t latch) { return latch >= loop[0] && counted_rounds(latch); });
    }

    /// How likely an edge is, against an ordinary one's 1.
    float appeal(std::size_t from, std::size_t edge) const {
        const Block& block = blocks_[from];
        const std::size_t to = block.successors[edge];
        if (const std::optional<float> odds = block.steps.back().odds) return edge == 0 ? *odds : 1 - *odds;
        if (innermost_[from] != nullptr && !std::ranges::binary_search(*innermost_[from], to)) {
            const std::optional<float> rounds = counted_rounds(from);
            return rounds ? 1 / std::max(*rounds - 1, 1.0F)
                          : early_exit_odds * (has_counter(*innermost_[from]) ? 1.0F : 2.0F);
        }
        const auto is_cold_call = [&](const Step& step) {
            return step.action == Action::call && module_.functions[step.callee].heat == ir::Heat::cold;
        };
        if (blocks_[to].predecessors.size() == 1 && std::ranges::any_of(blocks_[to].steps, is_cold_call)) return 0.1F;
        if (block.steps.back().action != Action::branch) return 1;
        const Step& test = block.steps[block.steps.size() - 2];
        const bool is_match = (edge == 0) != block.steps.back().negated;
        return test.action == Action::equal && is_match ? (test.y.is(0) ? 0.8F : 0.5F) : 1;
    }

    void guess_odds(std::size_t block) {
        std::vector<float>& odds = blocks_[block].odds;
        odds.resize(blocks_[block].successors.size());
        for (std::size_t edge = 0; edge < odds.size(); ++edge) odds[edge] = appeal(block, edge);
        const float total = std::accumulate(odds.begin(), odds.end(), 0.0F);
        for (float& share : odds) share /= total;
    }

    /// Runs the region's first block once, and gives how much comes back to it.
    float spread(const std::vector<std::size_t>& region) {
        for (const std::size_t block : region) blocks_[block].weight = 0;
        blocks_[region[0]].weight = 1;
        float returning = 0;
        for (const std::size_t at : region) {
            Block& block = blocks_[at];
            if (at != region[0]) block.weight *= rounds_[at];
            for (std::size_t edge = 0; edge < block.odds.size(); ++edge) {
                const std::size_t next = block.successors[edge];
                if (next == region[0]) returning += block.weight * block.odds[edge];
                if (next > at) blocks_[next].weight += block.weight * block.odds[edge];
            }
        }
        return returning;
    }

    std::vector<Block>& blocks_;
    const ir::Module& module_;
    std::vector<std::vector<std::size_t>> loops_;
    std::vector<const std::vector<std::size_t>*> innermost_;
    std::vector<float> rounds_;
};

}  // namespace

void estimate_frequencies(Routine& routine, const ir::Module& module) { FrequencyEstimate(routine, module).run(); }

}  // namespace pulo::codegen
