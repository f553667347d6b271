// The complete search: breadth first, with every combination of keys at every step.
//
// States are compared whole, not by a hash, so when nothing is left to expand there really is no solution.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_set>
#include <vector>

#include "search/crew.hpp"

namespace pulo::search {

class Sweep {
public:
    Sweep(const Problem& problem, Crew& crew);

    /// Expands a few states.
    void work(Findings& findings);

    bool is_complete() const { return open_.empty(); }
    std::size_t states() const { return links_.size(); }
    std::size_t bytes() const { return bytes_; }

private:
    struct Link {
        std::uint32_t parent;
        Keys keys;
    };
    struct Open {
        std::uint32_t link;
        Bytes state;
    };
    struct Successor {
        Keys keys;
        Probe::Result result;
        Bytes state;
        std::string identity;
    };

    void start();
    std::vector<Successor> expand(Probe& probe, const Open& open) const;
    Successor describe(Probe& probe, Keys keys) const;
    void add(std::uint32_t parent, Successor successor);
    Path path_through(std::uint32_t link, Keys last) const;

    const Problem& problem_;
    Crew& crew_;
    /// An idle bit or key can still cause a fault, which may hide a path. So after any fault, none is forgotten.
    bool forgets_idle_ = true;
    std::vector<Keys> choices_;
    Bytes base_;
    std::vector<Link> links_;
    std::deque<Open> open_;
    std::unordered_set<std::string> seen_;
    std::size_t bytes_ = 0;
};

}  // namespace pulo::search
