// The beam search for the code of one block, and of one edge.
//
// The search prunes, and places values greedily, so nothing says that it can go on from every state. It can from empty
// registers: A and HL are then free, `ld` reaches every register and place through A, and each step has a pattern on A
// whose other operand is a constant or lies at HL. So at a dead end it puts every variable in its slot, which takes
// only `ld`, `push af` and `pop af` and so keeps the flags, and tries again. A plain task does that at every step.
#pragma once

#include "codegen/select/patterns.hpp"

namespace pulo::codegen {

/// One way to do a block.
struct Option {
    State entry;
    State exit;
    float cost = 0;
    float score = 0;  ///< the cost, less what the exit looks to be worth
    Condition answer = Condition::nz;
    std::vector<Line> lines;
};

class Search {
public:
    explicit Search(const Task& task) : task_(task), mover_(task), patterns_(task, mover_) {}

    /// The `count` most promising ways. `outlooks` has one for before each step, and one for the end.
    std::vector<Option> block(const Block& block, std::span<const Outlook> outlooks, const State& entry,
                              std::size_t width, std::size_t count);

    /// Turns one state into another, where `live` is alive.
    std::vector<Line> edge(const State& from, const State& to, const VariableSet& live, float weight);

    std::size_t work() const { return mover_.work() + judged_; }

private:
    struct Entry {
        Path path;
        float score = 0;
        std::uint32_t hash = 0;
    };
    struct Beam {
        std::vector<Entry> entries;
        float best = 0;
    };

    static void add(Beam& beam, const Path& path, float score, float margin);
    static void narrow(Beam& beam, std::size_t width, float margin);
    Beam& beam_at(std::size_t position) { return beams_[position % beams_.size()]; }
    void advance(const Path& parent, const Block& block, std::span<const Outlook> outlooks, std::size_t position);

    const Task& task_;
    Mover mover_;
    Patterns patterns_;
    std::array<Beam, 3> beams_;  ///< for this step and the next two, in rotation
    std::size_t judged_ = 0;
};

/// About what `Search::edge` would cost. `from` must hold only what is alive there.
float estimate_edge(const Task& task, const State& from, const State& to, const Rates& rates);

}  // namespace pulo::codegen
