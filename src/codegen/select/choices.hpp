// Picks one option for each node of a graph, so that the options and the edges between them cost least in all.
//
// This is PBQP. Nodes with up to two neighbours fold away exactly, and that is all of most flow graphs; where it is
// not, a node takes the option that looks best from where it stands.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

namespace pulo::codegen {

class Choices {
public:
    /// The first node is number 0.
    void add_node(std::vector<float> costs);
    /// `costs` has a row for each option of `from`, with a column for each option of `to`.
    void add_edge(std::size_t from, std::size_t to, const std::vector<float>& costs);

    /// Can be called once.
    std::vector<std::size_t> solve();

private:
    using Matrix = std::vector<float>;

    struct Node {
        std::vector<float> costs;
        std::map<std::size_t, Matrix> edges;  ///< by neighbour, with a row for each of this node's options
        bool is_folded = false;
    };

    std::size_t size(std::size_t node) const { return nodes_[node].costs.size(); }
    void fold(std::size_t number);
    void settle(std::size_t number);

    std::vector<Node> nodes_;
    std::vector<std::size_t> folded_;
};

}  // namespace pulo::codegen
