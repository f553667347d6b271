// First strings the blocks into chains along the edges that save most, then swaps neighbouring stretches for as long
// as that pays. Assumes reverse postorder, which keeps the chains near their jumps.

#include "codegen/finish/order.hpp"

#include <algorithm>

namespace pulo::codegen {
namespace {

constexpr std::size_t swap_reach = 24;  // in blocks, of one swap

}  // namespace

// On the Z80 `jp` always takes 10 T-states, and `jr` takes 7, or 12 when it is taken. On the SM83 `jr` is the quicker.
Mnemonic Jumps::mnemonic(float weight, float odds) const {
    return is_z80_ && (5 * odds - 3) * weight > 1 ? Mnemonic::jp : Mnemonic::jump;
}

/// Bytes, plus cycles times the weight, of a `ret`, `jp` or `jr`. With no odds, it has no condition.
float Jumps::cost_of_jump(std::size_t target, float weight, std::optional<float> odds) const {
    const float taken = odds.value_or(1);
    if (only_leaves(blocks_[target])) {
        if (!odds) return 1 + weight * (is_z80_ ? 10.0F : 16.0F);
        return 1 + weight * (is_z80_ ? 5 + 6 * taken : 8 + 12 * taken);
    }
    if (mnemonic(weight, taken) == Mnemonic::jp) return 3 + 10 * weight;
    return 2 + weight * (is_z80_ ? 7 + 5 * taken : 8 + 4 * taken);
}

float Jumps::cost_of_branch(const CodeBlock& block, std::size_t tested, std::size_t next) const {
    const std::size_t other = block.successors[1 - tested];
    return cost_of_jump(block.successors[tested], block.weight, block.odds[tested]) +
           (other == next ? 0 : cost_of_jump(other, block.weight * block.odds[1 - tested], std::nullopt));
}

std::size_t Jumps::tested_edge(const CodeBlock& block, std::size_t next) const {
    return cost_of_branch(block, 0, next) <= cost_of_branch(block, 1, next) ? 0 : 1;
}

float Jumps::cost_of_exit(std::size_t block, std::size_t next) const {
    const CodeBlock& from = blocks_[block];
    if (from.exit == CodeBlock::Exit::branch)
        return std::min(cost_of_branch(from, 0, next), cost_of_branch(from, 1, next));
    if (from.exit != CodeBlock::Exit::jump || from.successors[0] == next) return 0;
    return cost_of_jump(from.successors[0], from.weight, std::nullopt);
}

std::vector<std::size_t> Jumps::first_order() const {
    std::vector<std::tuple<float, std::size_t, std::size_t>> edges;
    for (std::size_t from = 0; from < blocks_.size(); ++from) {
        for (const std::size_t to : blocks_[from].successors) {
            const float change = cost_of_exit(from, to) - cost_of_exit(from, no_block);
            const bool has_choice = blocks_[from].successors.size() > 1;
            if (to > from && !only_leaves(blocks_[to])) edges.emplace_back(has_choice ? change / 2 : change, from, to);
        }
    }
    std::ranges::sort(edges);
    std::vector<std::size_t> followers(blocks_.size(), no_block);
    std::vector<bool> follows(blocks_.size());
    for (const auto& [change, from, to] : edges) {
        if (followers[from] != no_block || follows[to]) continue;
        followers[from] = to;
        follows[to] = true;
    }
    std::vector<std::size_t> order;
    for (std::size_t first = 0; first < blocks_.size(); ++first) {
        if (follows[first] || (first > 0 && only_leaves(blocks_[first]))) continue;
        for (std::size_t at = first; at != no_block; at = followers[at]) order.push_back(at);
    }
    return order;
}

/// Tries each swap of two stretches that would put the block at `to` right after the one at `from`.
bool Jumps::improve(std::vector<std::size_t>& order, std::size_t from, std::size_t to) const {
    constexpr float least_gain = 0.3F;
    const auto link = [&](std::size_t one, std::size_t next) {
        return cost_of_exit(order[one], next < order.size() ? order[next] : no_block);
    };
    std::array<std::size_t, 3> best{};
    float most = least_gain;
    // The stretches are from `first` until `middle`, and from there until `end`.
    const auto consider = [&](std::size_t first, std::size_t middle, std::size_t end) {
        const float now = link(first - 1, first) + link(middle - 1, middle) + link(end - 1, end);
        const float distance = 0.02F * static_cast<float>(end - first);  // long jumps take a byte more
        const float gain = now - link(first - 1, middle) - link(end - 1, first) - link(middle - 1, end) - distance;
        if (gain > most) std::tie(most, best) = std::pair(gain, std::array{first, middle, end});
    };
    for (std::size_t end = to + 1; to > from + 1 && end <= std::min(order.size(), to + swap_reach); ++end)
        consider(from + 1, to, end);
    for (std::size_t middle = to + 1; middle <= from; ++middle) consider(to, middle, from + 1);
    const auto at = [&](std::size_t place) { return order.begin() + static_cast<std::ptrdiff_t>(best[place]); };
    std::rotate(at(0), at(1), at(2));
    return most > least_gain;
}

std::vector<std::size_t> Jumps::best_order() const {
    std::vector<std::size_t> order = first_order();
    for (bool gained = true; gained;) {
        gained = false;
        for (std::size_t from = 0; from < order.size(); ++from) {
            for (const std::size_t next : blocks_[order[from]].successors) {
                const std::size_t end = std::min(order.size(), from + swap_reach + 1);
                std::size_t to = from - std::min(from, swap_reach);
                while (to < end && order[to] != next) ++to;
                if (to == end || !improve(order, from, to)) continue;
                gained = true;
                break;
            }
        }
    }
    return order;
}

}  // namespace pulo::codegen
