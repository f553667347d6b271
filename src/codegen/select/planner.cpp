// The search across blocks.
//
// A block's code depends on the state in which it starts, and an edge pays for any difference between the states at
// its ends. Each round takes a region of the function, and perhaps proposes a new state for the head of a loop in
// it. Wishes flow back from there, the blocks are searched forwards again, and `Choices` then takes the cheapest
// mixture of the new options and the old ones. So a round can only gain, and a poor proposal costs just time.

#include "codegen/select/planner.hpp"

#include <algorithm>
#include <numeric>

#include "codegen/select/choices.hpp"
#include "codegen/select/proposals.hpp"
#include "codegen/select/search.hpp"

namespace pulo::codegen {
namespace {

struct Breadth {
    std::size_t paths;    ///< in the beam within a block
    std::size_t entries;  ///< states tried at the start of a block
    std::size_t exits;    ///< kept for each of those
};

constexpr Breadth first_look{3, 2, 2};
constexpr Breadth trial{4, 2, 2};
constexpr Breadth polish{12, 4, 3};

using Region = std::vector<std::size_t>;

class Planner {
public:
    explicit Planner(const Task& task)
        : task_(task),
          blocks_(task.routine.blocks),
          live_(find_liveness(task.routine)),
          search_(task),
          notes_(blocks_.size()),
          loops_(find_loops(task.routine)) {
        for (std::size_t block = 0; block < blocks_.size(); ++block) notes_[block].outlook = Outlook(live_.in[block]);
        for (const Region& loop : loops_) notes_[loop[0]].is_head = true;
        notes_[0].is_head = true;
    }

    Plan run(std::size_t work) {
        Region all(blocks_.size());
        std::iota(all.begin(), all.end(), 0);
        if (!loops_.empty()) look_ahead(all);
        round(all, first_look);
        const std::size_t patience = 3 + 12 * loops_.size() + 3 * task_.routine.parameters.size() + blocks_.size() / 8;
        const auto has_time = [&] { return search_.work() + overhead_ < work; };
        std::optional<Plan> best;
        std::vector<Option> best_options(blocks_.size());
        for (std::size_t failures = 0; !best || (has_time() && failures < 2 + 10 * loops_.size()); ++failures) {
            if (best) shake(best_options);
            for (std::size_t idle = 0; has_time() && idle < patience;) idle = improve() ? 0 : idle + 1;
            Plan plan = assemble();
            if (best && plan.cost >= best->cost) continue;
            best = std::move(plan);
            failures = 0;
            for (const std::size_t block : all) best_options[block] = chosen(block);
        }
        best->work = search_.work() + overhead_;
        return std::move(*best);
    }

private:
    struct Notes {
        Outlook outlook;              ///< at the block's start
        std::vector<Option> options;  ///< between rounds, only the chosen one
        std::vector<float> regrets;   ///< for each option of this round: how much worse it looks than the best
        std::optional<State> guide;   ///< the state that this round aims for
        bool is_head = false;
        bool in_region = false;
    };

    bool improve() {
        const std::size_t centre = any_block();
        std::vector<const Region*> around;
        for (const Region& loop : loops_) {
            if (std::ranges::binary_search(loop, centre)) around.push_back(&loop);
        }
        const bool has_parameters = live_.in[0].begin() != live_.in[0].end();
        if (roll(dice_) < 0.15F || (around.empty() && (!has_parameters || roll(dice_) < 0.5F))) {
            const Region region = window(centre);
            for (const std::size_t block : region) {
                if (notes_[block].is_head || (blocks_[block].predecessors.size() > 1 && roll(dice_) < 0.7F))
                    notes_[block].guide = chosen(block).entry;
            }
            return round(region, polish);
        }
        if (around.empty() || (has_parameters && roll(dice_) < 0.1F)) {
            propose(0);
            return round(window(0), trial);
        }
        const Region& loop = *around[roll(dice_) < 0.6F ? around.size() - 1 : dice_() / 64 % around.size()];
        propose(loop[0]);
        return round(with_neighbours(loop), trial);
    }

    /// Goes back to these options, and then starts some part afresh, even at a loss.
    void shake(const std::vector<Option>& options) {
        for (std::size_t block = 0; block < blocks_.size(); ++block) notes_[block].options = {options[block]};
        const std::size_t centre = any_block();
        const auto outermost =
            std::ranges::find_if(loops_, [&](const Region& loop) { return std::ranges::binary_search(loop, centre); });
        const Region region = outermost == loops_.end() ? window(centre) : with_neighbours(*outermost);
        for (const std::size_t block : region) {
            if (!notes_[block].is_head || roll(dice_) < 0.3F) continue;
            const State state = Proposer(task_, notes_[block].outlook, dice_).fresh(0.8F);
            notes_[block].guide = block == 0 ? entry_state(state) : state;
        }
        round(region, trial, true);
    }

    const Option& chosen(std::size_t block) const { return notes_[block].options[0]; }

    /// The more a block costs, the likelier.
    std::size_t any_block() {
        float total = 0;
        std::size_t picked = 0;
        for (std::size_t block = 0; block < blocks_.size(); ++block) {
            const float share = chosen(block).cost + 1;
            total += share;
            if (roll(dice_) * total < share) picked = block;
        }
        overhead_ += blocks_.size() / 4;
        return picked;
    }

    Region window(std::size_t centre) const {
        constexpr std::size_t reach = 16;
        const std::size_t first = centre - std::min(centre, reach);
        Region region(std::min(blocks_.size() - first, 2 * reach));
        std::iota(region.begin(), region.end(), first);
        return region;
    }

    Region with_neighbours(const Region& loop) const {
        Region region = loop;
        for (const std::size_t block : loop)
            region.insert(region.end(), blocks_[block].successors.begin(), blocks_[block].successors.end());
        region.insert(region.end(), blocks_[loop[0]].predecessors.begin(), blocks_[loop[0]].predecessors.end());
        std::ranges::sort(region);
        region.erase(std::unique(region.begin(), region.end()), region.end());
        return region;
    }

    void propose(std::size_t head) {
        Proposer proposer(task_, notes_[head].outlook, dice_);
        const float kind = roll(dice_);
        State state = chosen(head).entry;
        if (head != 0 && kind < 0.15F) {
            const std::vector<std::size_t>& before = blocks_[head].predecessors;
            state = chosen(before[dice_() / 64 % before.size()]).exit;
        } else {
            state = kind < 0.3F ? proposer.fresh(0.8F) : proposer.varied(state);
        }
        notes_[head].guide = head == 0 ? entry_state(state) : seen_from(state, head);
    }

    State entry_state(const State& wanted) {
        if (task_.convention.parameters.empty()) return Proposer(task_, notes_[0].outlook, dice_).as_entry(wanted);
        State fixed;
        for (std::size_t at = 0; at < task_.routine.parameters.size(); ++at) {
            const Byte parameter = task_.routine.parameters[at];
            if (live_.in[0].contains(parameter)) fixed.set(*task_.convention.parameters[at], parameter, true);
        }
        return fixed;
    }

    /// Without what is of no use in the block.
    State seen_from(State state, std::size_t block) const {
        notes_[block].outlook.judge(state, Rates(0));
        return state;
    }

    /// The outlook before each step of a block, and after the last.
    std::vector<Outlook> outlooks_in(std::size_t number, bool every_step) {
        const Block& block = blocks_[number];
        std::vector<Outlook> outlooks(every_step ? block.steps.size() + 1 : 1);
        Outlook outlook(live_.out[number]);
        for (std::size_t edge = 0; edge < block.successors.size(); ++edge) {
            const Notes& next = notes_[block.successors[edge]];
            Outlook ahead = next.outlook;
            if (next.guide || !next.in_region) ahead.insist(next.guide ? *next.guide : next.options[0].entry);
            outlook.blend(ahead, block.odds[edge]);
        }
        for (std::size_t position = block.steps.size(); position-- > 0;) {
            if (every_step) outlooks[position + 1] = outlook;
            outlook.step_back(task_, block, position);
            overhead_ += 2 + outlook.wishes().size() / 4;
        }
        outlooks[0] = std::move(outlook);
        return outlooks;
    }

    void look_ahead(const Region& region) {
        for (const std::size_t block : region) notes_[block].in_region = true;
        for (auto block = region.rbegin(); block != region.rend(); ++block) {
            notes_[*block].outlook = std::move(outlooks_in(*block, false)[0]);
        }
    }

    /// The states in which the block may be reached, each with its regret, the most promising first.
    std::vector<std::pair<State, float>> arrivals(std::size_t number) {
        const Block& block = blocks_[number];
        std::vector<std::pair<State, float>> found;
        const float heaviest = std::max(block.weight, 1e-6F);
        for (const std::size_t before : block.predecessors) {
            const Notes& notes = notes_[before];
            if (before >= number) continue;
            const std::size_t first = notes.options.size() - std::max<std::size_t>(notes.regrets.size(), 1);
            const float rarity = std::max(0.0F, 1 - flow(before, number) / heaviest) * Rates(block.weight).move * 0.3F;
            for (std::size_t at = first; at < notes.options.size(); ++at) {
                State state = notes.options[at].exit;
                const float worth = notes_[number].outlook.judge(state, Rates(block.weight));
                const float regret = notes.regrets.empty() ? 0 : notes.regrets[at - first];
                found.emplace_back(state, regret + rarity - worth * 0.1F);
            }
        }
        std::ranges::stable_sort(found, {}, [](const auto& arrival) { return arrival.second; });
        if (block.predecessors.size() > 1)
            found.insert(found.begin() + 1, {common_ground(found[0].first, number), found[0].second});
        return found;
    }

    float flow(std::size_t from, std::size_t to) const {
        const Block& block = blocks_[from];
        return block.weight *
               block.odds[static_cast<std::size_t>(std::ranges::find(block.successors, to) - block.successors.begin())];
    }

    /// The state, without the copies that some way into the block would have to load.
    State common_ground(State state, std::size_t number) const {
        for (const std::size_t before : blocks_[number].predecessors) {
            const Notes& notes = notes_[before];
            if (before >= number) continue;
            const State& other =
                notes.options[notes.options.size() - std::max<std::size_t>(notes.regrets.size(), 1)].exit;
            for (const Reg reg : all_registers) {
                const Byte value = state.holds[reg];
                if ((other.find(value) & other.dirty) != 0) state.dirty |= bit(reg);
                if (other.holds[reg] != value && (!value.is_variable() || state.find(value) != bit(reg)))
                    state.clear(reg);
            }
        }
        return state;
    }

    std::vector<std::pair<State, float>> entries_to_try(std::size_t number) {
        const Notes& notes = notes_[number];
        if (notes.guide && notes.is_head) return {{*notes.guide, 0}};
        if (number == 0) return {{entry_state(notes.options.empty() ? State() : chosen(0).entry), 0}};
        std::vector<std::pair<State, float>> entries = arrivals(number);
        if (notes.is_head) {
            const State own =
                notes.options.empty() ? Proposer(task_, notes.outlook, dice_).fresh(0) : chosen(number).entry;
            entries.insert(entries.begin(), {own, entries[0].second});
        } else if (notes.guide) {
            entries.insert(entries.begin(), {*notes.guide, entries[0].second});
        }
        return entries;
    }

    void search_block(std::size_t number, const Breadth& breadth) {
        const std::vector<Outlook> outlooks = outlooks_in(number, true);
        std::vector<State> tried;
        std::vector<std::pair<float, Option>> found;
        for (const auto& [entry, regret] : entries_to_try(number)) {
            if (tried.size() == breadth.entries || std::ranges::count(tried, entry) > 0) continue;
            tried.push_back(entry);
            State valued = entry;
            const float credit = outlooks[0].judge(valued, Rates(blocks_[number].weight));
            for (Option& option : search_.block(blocks_[number], outlooks, entry, breadth.paths, breadth.exits)) {
                found.emplace_back(regret + option.score + credit, std::move(option));
            }
        }
        std::ranges::stable_sort(found, {}, [](const auto& one) { return one.first; });
        for (auto& [regret, option] : found) {
            notes_[number].regrets.push_back(regret - found[0].first);
            notes_[number].options.push_back(std::move(option));
        }
    }

    /// Code on an edge that can go in neither block takes a jump as well.
    float detour(std::size_t from, std::size_t edge) const {
        const Block& block = blocks_[from];
        const bool is_critical = block.successors.size() > 1 && blocks_[block.successors[edge]].predecessors.size() > 1;
        return is_critical ? 1.5F + 4 * block.weight * block.odds[edge] : 0;
    }

    std::vector<float> edge_costs(std::size_t from, std::size_t edge) {
        const Block& block = blocks_[from];
        const std::size_t to = block.successors[edge];
        const float weight = block.weight * block.odds[edge];
        const Rates rates(weight);
        std::vector<float> costs;
        for (const Option& before : notes_[from].options) {
            State exit = before.exit;
            for_each_register(exit.dirty, [&](Reg reg) {
                if (!live_.in[to].contains(exit.holds[reg])) exit.clear(reg);
            });
            for (const Option& after : notes_[to].options) {
                const bool is_as_before = &after != notes_[to].options.data() && after.entry == (&after - 1)->entry;
                const float cost = is_as_before ? 0 : estimate_edge(task_, exit, after.entry, rates);
                costs.push_back(is_as_before ? costs.back() : cost > 0 ? cost + detour(from, edge) : 0);
            }
        }
        overhead_ += 4 + costs.size() / 2;
        return costs;
    }

    /// Keeps the cheapest mixture of options. True if that is a gain on the old ones, which are each block's first.
    bool choose(const Region& region, bool has_old) {
        struct Edge {
            std::size_t from;
            std::size_t to;
            std::vector<float> costs;
        };
        Region nodes = region;
        const auto node_of = [&](std::size_t block) {
            if (notes_[block].in_region)
                return static_cast<std::size_t>(std::ranges::lower_bound(region, block) - region.begin());
            nodes.push_back(block);
            return nodes.size() - 1;
        };
        std::vector<Edge> edges;
        for (std::size_t from = 0; from < blocks_.size(); ++from) {
            for (std::size_t edge = 0; edge < blocks_[from].successors.size(); ++edge) {
                const std::size_t to = blocks_[from].successors[edge];
                if (notes_[from].in_region || notes_[to].in_region)
                    edges.push_back({node_of(from), node_of(to), edge_costs(from, edge)});
            }
        }
        Choices choices;
        for (const std::size_t block : nodes) {
            std::vector<float> costs;
            for (const Option& option : notes_[block].options) costs.push_back(option.cost);
            choices.add_node(std::move(costs));
        }
        for (const Edge& edge : edges) choices.add_edge(edge.from, edge.to, edge.costs);
        const std::vector<std::size_t> picks = choices.solve();

        float gain = 0;
        for (std::size_t node = 0; node < region.size(); ++node)
            gain += chosen(region[node]).cost - notes_[region[node]].options[picks[node]].cost;
        for (const Edge& edge : edges)
            gain +=
                edge.costs[0] - edge.costs[picks[edge.from] * notes_[nodes[edge.to]].options.size() + picks[edge.to]];
        for (std::size_t node = 0; node < region.size(); ++node) {
            std::vector<Option>& options = notes_[region[node]].options;
            if (!has_old || gain >= 0) std::swap(options[0], options[picks[node]]);
            options.resize(1);
        }
        return gain > 0.01F;
    }

    bool round(const Region& region, const Breadth& breadth, bool drops_old = false) {
        const bool has_old = !notes_[0].options.empty() && !drops_old;
        look_ahead(region);
        for (const std::size_t block : region) search_block(block, breadth);
        for (const std::size_t block : drops_old ? region : Region())
            notes_[block].options.erase(notes_[block].options.begin());
        const bool gained = choose(region, has_old);
        for (const std::size_t block : region) {
            notes_[block].in_region = false;
            notes_[block].guide.reset();
            notes_[block].regrets.clear();
        }
        return gained;
    }

    Plan assemble() {
        Code code;
        float detours = 0;
        code.blocks.resize(blocks_.size());
        for (std::size_t number = 0; number < blocks_.size(); ++number) {
            const Block& block = blocks_[number];
            const Step& last = block.steps.back();
            CodeBlock made{chosen(number).lines,
                           exit_of(last.action),
                           last.negated ? opposite(chosen(number).answer) : chosen(number).answer,
                           block.successors,
                           block.odds,
                           block.weight,
                           last.span};
            for (std::size_t edge = 0; edge < block.successors.size(); ++edge) {
                const std::size_t to = block.successors[edge];
                const float weight = block.weight * block.odds[edge];
                std::vector<Line> lines = search_.edge(chosen(number).exit, chosen(to).entry, live_.in[to], weight);
                if (lines.empty()) continue;
                detours += detour(number, edge);
                for (Line& line : lines) line.span = last.span;
                made.successors[edge] = code.blocks.size();
                code.blocks.push_back(
                    {.lines = std::move(lines), .successors = {to}, .odds = {1}, .weight = weight, .span = last.span});
            }
            code.blocks[number] = std::move(made);
        }
        float cost = 0;
        for (const CodeBlock& block : code.blocks) {
            for (const Line& line : block.lines) cost += task_.prices(line.op).at(block.weight);
        }
        return {std::move(code), chosen(0).entry, cost + detours};
    }

    static CodeBlock::Exit exit_of(Action action) {
        if (action >= Action::leave) return CodeBlock::Exit::leave;
        return action == Action::jump     ? CodeBlock::Exit::jump
               : action == Action::branch ? CodeBlock::Exit::branch
                                          : CodeBlock::Exit::table;
    }

    const Task& task_;
    const std::vector<Block>& blocks_;
    Liveness live_;
    Search search_;
    std::vector<Notes> notes_;
    std::vector<Region> loops_;
    Dice dice_;
    std::size_t overhead_ = 0;  ///< work done outside the search
};

}  // namespace

Plan plan_function(const Task& task, std::size_t work) { return Planner(task).run(work); }

}  // namespace pulo::codegen
