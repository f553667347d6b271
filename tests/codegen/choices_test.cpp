#include "codegen/select/choices.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace pulo::codegen {
namespace {

constexpr std::size_t options_each = 3;

struct Link {
    std::size_t from;
    std::size_t to;
    std::vector<float> costs;
};

struct Problem {
    std::vector<std::vector<float>> nodes;
    std::vector<Link> links;

    float cost_of(const std::vector<std::size_t>& picks) const {
        float total = 0;
        for (std::size_t node = 0; node < nodes.size(); ++node) total += nodes[node][picks[node]];
        for (const Link& link : links) total += link.costs[picks[link.from] * options_each + picks[link.to]];
        return total;
    }

    float least_by_trying_all(std::vector<std::size_t> picks = {}) const {
        if (picks.size() == nodes.size()) return cost_of(picks);
        float least = 1e9F;
        for (picks.push_back(0); picks.back() < options_each; ++picks.back())
            least = std::min(least, least_by_trying_all(picks));
        return least;
    }
};

TEST(Choices, AreTheBestForBranchesAndLoops) {
    const std::vector<std::pair<std::size_t, std::size_t>> edges{{0, 1}, {1, 2}, {1, 3}, {2, 4}, {3, 3},
                                                                 {3, 4}, {4, 1}, {4, 5}, {4, 5}};
    std::minstd_rand dice(1);  // NOLINT(cert-msc51-cpp): runs must repeat
    const auto any_costs = [&](std::size_t count) {
        std::vector<float> costs(count);
        std::ranges::generate(costs, [&] { return static_cast<float>(dice() % 20); });
        return costs;
    };
    for (int trial = 0; trial < 50; ++trial) {
        Problem problem;
        Choices choices;
        for (int node = 0; node < 6; ++node) choices.add_node(problem.nodes.emplace_back(any_costs(options_each)));
        for (const auto& [from, to] : edges) {
            problem.links.push_back({from, to, any_costs(options_each * options_each)});
            choices.add_edge(from, to, problem.links.back().costs);
        }
        EXPECT_EQ(problem.cost_of(choices.solve()), problem.least_by_trying_all());
    }
}

}  // namespace
}  // namespace pulo::codegen
