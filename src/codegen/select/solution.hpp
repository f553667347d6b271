// The code chosen so far for each block of a function, and the round that improves on it.
//
// A block's code depends on the state in which it starts, and an edge pays for any difference between the states at
// its ends. In a round, wishes flow back through a region from the states that it aims for, its blocks are searched
// forwards again, and `Choices` takes the cheapest mixture of the new options and the old. So a round can only gain.
#pragma once

#include <map>

#include "codegen/select/planner.hpp"
#include "codegen/select/search.hpp"

namespace pulo::codegen {

/// Blocks, in rising order.
using Region = std::vector<std::size_t>;

struct Round {
    Region region;
    std::size_t paths = 0;    ///< in the beam within a block
    std::size_t entries = 0;  ///< states tried at the start of a block
    std::size_t exits = 0;    ///< kept for each of those
    /// States to aim for. The entry, and the head of a loop, start only from theirs, if they have one.
    std::map<std::size_t, State> guides;
    /// The new options are taken even at a loss.
    bool starts_afresh = false;
};

class Solution {
public:
    explicit Solution(const Task& task);

    /// Works out the outlooks, as a round does first. The first round needs this to have been done once.
    void look_ahead(const Round& round);
    /// True if it gained. The first round must take in every block, and give the entry a guide.
    bool improve(const Round& round);

    const Option& chosen(std::size_t block) const { return notes_[block].options[0]; }
    void set_chosen(std::size_t block, Option option) { notes_[block].options = {std::move(option)}; }
    const Outlook& outlook(std::size_t block) const { return notes_[block].outlook; }
    bool is_head(std::size_t block) const;
    std::size_t work() const { return search_.work() + overhead_; }

    /// With the code for the edges.
    Plan assemble();

private:
    struct Notes {
        Outlook outlook;              ///< at the block's start
        std::vector<Option> options;  ///< the chosen one, and during a round the new ones after it
        std::vector<float> regrets;   ///< for each new one: how much worse it looks than the best
        bool in_region = false;

        /// The new options, or else the chosen one.
        std::span<const Option> latest() const {
            return std::span(options).last(std::max<std::size_t>(regrets.size(), 1));
        }
    };
    struct Arrival {
        State state;
        float regret = 0;
    };

    std::vector<Outlook> outlooks_in(std::size_t number, const Round& round, bool every_step);
    std::vector<Arrival> arrivals(std::size_t number) const;
    State common_ground(State state, std::size_t number) const;
    std::vector<Arrival> entries_to_try(std::size_t number, const Round& round) const;
    void search_block(std::size_t number, const Round& round);
    float detour(std::size_t from, std::size_t edge) const;
    std::vector<float> edge_costs(std::size_t from, std::size_t edge);
    bool choose(const Round& round);

    const Task& task_;
    const std::vector<Block>& blocks_;
    Liveness live_;
    Search search_;
    std::vector<Notes> notes_;
    std::size_t overhead_ = 0;  ///< work done outside the search
};

}  // namespace pulo::codegen
