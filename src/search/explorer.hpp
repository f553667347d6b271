// The quick search, after Go-Explore: go back to a kept state, press keys at random, and keep what is new.
#pragma once

#include "search/archive.hpp"
#include "search/crew.hpp"

namespace pulo::search {

class Explorer {
public:
    Explorer(const Problem& problem, Crew& crew);

    /// Makes a batch of tries. Gives whether any of them came to something new.
    bool work(Findings& findings);

    const Archive& archive() const { return archive_; }

private:
    struct Try {
        const Entry* from = nullptr;
        Hash seed = 0;
        Path keys;
        Probe::Result result = Probe::Result::going;
        std::vector<Discovery> discoveries;
        Tally tally;
    };

    void make(Probe& probe, Try& attempt) const;
    bool keep_if_new(Probe& probe, const Sight& sight, bool hero_moves, Try& attempt) const;

    const Problem& problem_;
    Crew& crew_;
    Observer observer_;
    Archive archive_;
    Dice dice_;
};

}  // namespace pulo::search
