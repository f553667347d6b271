#include "codegen/select/solution.hpp"

#include <algorithm>

#include "codegen/select/choices.hpp"

namespace pulo::codegen {
namespace {

CodeBlock::Exit exit_of(Action action) {
    switch (action) {
        case Action::jump: return CodeBlock::Exit::jump;
        case Action::branch: return CodeBlock::Exit::branch;
        case Action::table: return CodeBlock::Exit::table;
        default: return CodeBlock::Exit::leave;
    }
}

float flow_to(const Block& block, std::size_t to) {
    const auto edge = static_cast<std::size_t>(std::ranges::find(block.successors, to) - block.successors.begin());
    return block.weight * block.odds[edge];
}

}  // namespace

Solution::Solution(const Task& task)
    : task_(task),
      blocks_(task.routine.blocks),
      live_(find_liveness(task.routine)),
      search_(task),
      notes_(blocks_.size()) {
    for (std::size_t block = 0; block < blocks_.size(); ++block) notes_[block].outlook = Outlook(live_.in[block]);
}

bool Solution::is_head(std::size_t block) const { return block == 0 || blocks_[block].predecessors.back() >= block; }

/// The outlook at the start of a block; with `every_step`, also before each later step and after the last.
std::vector<Outlook> Solution::outlooks_in(std::size_t number, const Round& round, bool every_step) {
    const Block& block = blocks_[number];
    std::vector<Outlook> outlooks(every_step ? block.steps.size() + 1 : 1);
    Outlook outlook(live_.out[number]);
    for (std::size_t edge = 0; edge < block.successors.size(); ++edge) {
        const std::size_t next = block.successors[edge];
        Outlook ahead = notes_[next].outlook;
        if (const auto guide = round.guides.find(next); guide != round.guides.end()) ahead.insist(guide->second);
        if (!notes_[next].in_region) ahead.insist(chosen(next).entry);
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

void Solution::look_ahead(const Round& round) {
    for (const std::size_t block : round.region) notes_[block].in_region = true;
    for (auto block = round.region.rbegin(); block != round.region.rend(); ++block) {
        notes_[*block].outlook = std::move(outlooks_in(*block, round, false)[0]);
    }
}

/// The states in which the block may be reached from earlier ones, the most promising first.
std::vector<Solution::Arrival> Solution::arrivals(std::size_t number) const {
    const Block& block = blocks_[number];
    const Rates rates(block.weight);
    std::vector<Arrival> found;
    for (const std::size_t before : block.predecessors) {
        if (before >= number) continue;
        const Notes& notes = notes_[before];
        const float rarity = std::max(0.0F, 1 - flow_to(blocks_[before], number) / block.weight) * rates.move * 0.3F;
        for (std::size_t at = 0; at < notes.latest().size(); ++at) {
            State state = notes.latest()[at].exit;
            const float worth = notes_[number].outlook.judge(state, rates);
            found.push_back({state, (notes.regrets.empty() ? 0 : notes.regrets[at]) + rarity - worth * 0.1F});
        }
    }
    std::ranges::stable_sort(found, {}, &Arrival::regret);
    if (block.predecessors.size() > 1)
        found.insert(found.begin() + 1, {common_ground(found[0].state, number), found[0].regret});
    return found;
}

/// The state, without the copies that some way into the block would have to load.
State Solution::common_ground(State state, std::size_t number) const {
    for (const std::size_t before : blocks_[number].predecessors) {
        if (before >= number) continue;
        const State& other = notes_[before].latest()[0].exit;
        for (const Reg reg : all_registers) {
            const Byte value = state.holds[reg];
            const bool is_copy = !value.is_variable() || state.find(value) != bit(reg);
            if ((other.find(value) & other.dirty) != 0) state.dirty |= bit(reg);
            if (other.holds[reg] != value && is_copy) state.clear(reg);
        }
    }
    return state;
}

std::vector<Solution::Arrival> Solution::entries_to_try(std::size_t number, const Round& round) const {
    const auto guide = round.guides.find(number);
    const bool is_guided = guide != round.guides.end();
    const bool is_first = notes_[number].options.empty();
    if (number == 0 || (is_guided && is_head(number) && !is_first))
        return {{is_guided ? guide->second : chosen(0).entry}};
    std::vector<Arrival> entries = arrivals(number);
    if (is_guided || is_head(number))
        entries.insert(entries.begin(), {is_guided ? guide->second : chosen(number).entry, entries[0].regret});
    return entries;
}

void Solution::search_block(std::size_t number, const Round& round) {
    const std::vector<Outlook> outlooks = outlooks_in(number, round, true);
    std::vector<State> tried;
    std::vector<std::pair<float, Option>> found;
    for (const Arrival& arrival : entries_to_try(number, round)) {
        if (tried.size() == round.entries || std::ranges::count(tried, arrival.state) > 0) continue;
        State entry = tried.emplace_back(arrival.state);
        const float credit = outlooks[0].judge(entry, Rates(blocks_[number].weight));
        for (Option& option : search_.block(blocks_[number], outlooks, arrival.state, round.paths, round.exits)) {
            found.emplace_back(arrival.regret + option.score + credit, std::move(option));
        }
    }
    std::ranges::stable_sort(found, {}, [](const auto& one) { return one.first; });
    Notes& notes = notes_[number];
    if (round.starts_afresh) notes.options.clear();
    for (auto& [regret, option] : found) {
        notes.regrets.push_back(regret - found[0].first);
        notes.options.push_back(std::move(option));
    }
}

/// Code on an edge that can go in neither block takes a jump as well.
float Solution::detour(std::size_t from, std::size_t edge) const {
    const Block& block = blocks_[from];
    const bool is_critical = block.successors.size() > 1 && blocks_[block.successors[edge]].predecessors.size() > 1;
    return is_critical ? 1.5F + 4 * block.weight * block.odds[edge] : 0;
}

std::vector<float> Solution::edge_costs(std::size_t from, std::size_t edge) {
    const Block& block = blocks_[from];
    const std::size_t to = block.successors[edge];
    const Rates rates(block.weight * block.odds[edge]);
    std::vector<float> costs;
    for (const Option& before : notes_[from].options) {
        State exit = before.exit;
        for_each_register(exit.dirty, [&](Reg reg) {
            if (!live_.in[to].contains(exit.holds[reg])) exit.clear(reg);
        });
        const State* entry = nullptr;
        float cost = 0;
        for (const Option& after : notes_[to].options) {
            if (entry == nullptr || *entry != after.entry) cost = estimate_edge(task_, exit, after.entry, rates);
            entry = &after.entry;
            costs.push_back(cost > 0 ? cost + detour(from, edge) : 0);
        }
    }
    overhead_ += 4 + costs.size() / 2;
    return costs;
}

/// Keeps the cheapest mixture of options. True if that is a gain on each block's first.
bool Solution::choose(const Round& round) {
    struct Edge {
        std::size_t from;
        std::size_t to;
        std::vector<float> costs;
    };
    const Region& region = round.region;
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
    overhead_ += blocks_.size() / 2;
    Choices choices;
    for (const std::size_t block : nodes) {
        std::vector<float> costs;
        for (const Option& option : notes_[block].options) costs.push_back(option.cost);
        choices.add_node(std::move(costs));
    }
    for (const Edge& edge : edges) choices.add_edge(edge.from, edge.to, edge.costs);
    const std::vector<std::size_t> picks = choices.solve();

    float gain = 0;
    for (std::size_t node = 0; node < region.size(); ++node) {
        gain += chosen(region[node]).cost - notes_[region[node]].options[picks[node]].cost;
    }
    for (const Edge& edge : edges) {
        const std::size_t columns = notes_[nodes[edge.to]].options.size();
        gain += edge.costs[0] - edge.costs[picks[edge.from] * columns + picks[edge.to]];
    }
    for (std::size_t node = 0; node < region.size(); ++node) {
        std::vector<Option>& options = notes_[region[node]].options;
        if (gain >= 0) std::swap(options[0], options[picks[node]]);
        options.resize(1);
    }
    constexpr float least_gain = 0.01F;
    return gain > least_gain;
}

bool Solution::improve(const Round& round) {
    look_ahead(round);
    for (const std::size_t block : round.region) search_block(block, round);
    const bool gained = choose(round);
    for (const std::size_t block : round.region) {
        notes_[block].in_region = false;
        notes_[block].regrets.clear();
    }
    return gained;
}

Plan Solution::assemble() {
    Plan plan{.entry = chosen(0).entry};
    std::vector<CodeBlock>& code = plan.code.blocks;
    code.resize(blocks_.size());
    for (std::size_t number = 0; number < blocks_.size(); ++number) {
        const Block& block = blocks_[number];
        const Option& option = chosen(number);
        const Step& last = block.steps.back();
        const Condition condition = last.negated ? opposite(option.answer) : option.answer;
        code[number] = {option.lines, exit_of(last.action), condition, block.successors,
                        block.odds,   block.weight,         last.span};
        for (std::size_t edge = 0; edge < block.successors.size(); ++edge) {
            const std::size_t to = block.successors[edge];
            CodeBlock between{
                .successors = {to}, .odds = {1}, .weight = block.weight * block.odds[edge], .span = last.span};
            between.lines = search_.edge(option.exit, chosen(to).entry, live_.in[to], between.weight);
            if (between.lines.empty()) continue;
            for (Line& line : between.lines) line.span = last.span;
            plan.cost += detour(number, edge);
            code[number].successors[edge] = code.size();
            code.push_back(std::move(between));
        }
    }
    for (const CodeBlock& block : code) {
        for (const Line& line : block.lines) plan.cost += task_.prices(line.op).at(block.weight);
    }
    return plan;
}

}  // namespace pulo::codegen
