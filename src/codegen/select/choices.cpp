#include "codegen/select/choices.hpp"

#include <algorithm>
#include <limits>
#include <span>

namespace pulo::codegen {
namespace {

constexpr float endless = std::numeric_limits<float>::infinity();

std::size_t cheapest(const std::vector<float>& costs) {
    return static_cast<std::size_t>(std::ranges::min_element(costs) - costs.begin());
}

}  // namespace

void Choices::add_node(std::vector<float> costs) { nodes_.push_back({std::move(costs)}); }

void Choices::add_edge(std::size_t from, std::size_t to, const std::vector<float>& costs) {
    const std::size_t rows = size(from);
    const std::size_t columns = size(to);
    if (from == to || columns == 1) {
        for (std::size_t row = 0; row < rows; ++row)
            nodes_[from].costs[row] += costs[row * columns + (columns == 1 ? 0 : row)];
        return;
    }
    if (rows == 1) {
        for (std::size_t column = 0; column < columns; ++column) nodes_[to].costs[column] += costs[column];
        return;
    }
    Matrix& forward = nodes_[from].edges[to];
    Matrix& backward = nodes_[to].edges[from];
    forward.resize(costs.size());
    backward.resize(costs.size());
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < columns; ++column) {
            forward[row * columns + column] += costs[row * columns + column];
            backward[column * rows + row] += costs[row * columns + column];
        }
    }
}

/// Leaves the node just the option that looks best, and hands its neighbours what that costs them.
void Choices::settle(std::size_t number) {
    Node& node = nodes_[number];
    std::vector<float> totals = node.costs;
    for (const auto& [other, matrix] : node.edges) {
        for (std::size_t row = 0; row < totals.size(); ++row) {
            float least = endless;
            for (std::size_t column = 0; column < size(other); ++column) {
                least = std::min(least, matrix[row * size(other) + column] + nodes_[other].costs[column]);
            }
            totals[row] += least;
        }
    }
    const std::size_t best = cheapest(totals);
    for (const auto& [other, matrix] : node.edges) {
        for (std::size_t column = 0; column < size(other); ++column)
            nodes_[other].costs[column] += matrix[best * size(other) + column];
        nodes_[other].edges.erase(number);
    }
    node.edges.clear();
    node.costs = totals;
}

/// Takes out a node with up to two neighbours, and leaves them the least that it can cost for each of their options.
void Choices::fold(std::size_t number) {
    Node& node = nodes_[number];
    node.is_folded = true;
    folded_.push_back(number);
    if (node.edges.empty()) return;
    const auto& [left, to_left] = *node.edges.begin();
    const auto& [right, to_right] = *node.edges.rbegin();
    const std::size_t columns = left == right ? 1 : size(right);
    Matrix through(size(left) * columns, endless);
    for (std::size_t own = 0; own < node.costs.size(); ++own) {
        for (std::size_t row = 0; row < size(left); ++row) {
            const float half = node.costs[own] + to_left[own * size(left) + row];
            for (std::size_t column = 0; column < columns; ++column) {
                float& least = through[row * columns + column];
                least = std::min(least, half + (left == right ? 0 : to_right[own * columns + column]));
            }
        }
    }
    nodes_[left].edges.erase(number);
    nodes_[right].edges.erase(number);
    if (left != right) {
        add_edge(left, right, through);
        return;
    }
    for (std::size_t row = 0; row < size(left); ++row) nodes_[left].costs[row] += through[row];
}

std::vector<std::size_t> Choices::solve() {
    while (folded_.size() < nodes_.size()) {
        const std::size_t before = folded_.size();
        std::size_t busiest = 0;
        for (std::size_t number = 0; number < nodes_.size(); ++number) {
            const Node& node = nodes_[number];
            if (!node.is_folded && node.edges.size() <= 2) fold(number);
            if (!node.is_folded && node.edges.size() > nodes_[busiest].edges.size()) busiest = number;
            if (nodes_[busiest].is_folded) busiest = number;
        }
        if (folded_.size() == before) settle(busiest);
    }
    std::vector<std::size_t> chosen(nodes_.size());
    for (auto number = folded_.rbegin(); number != folded_.rend(); ++number) {
        Node& node = nodes_[*number];
        for (const auto& [other, matrix] : node.edges) {
            for (std::size_t row = 0; row < node.costs.size(); ++row)
                node.costs[row] += matrix[row * size(other) + chosen[other]];
        }
        chosen[*number] = cheapest(node.costs);
    }
    return chosen;
}

}  // namespace pulo::codegen
