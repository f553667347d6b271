#include "search/search.hpp"

#include <algorithm>

#include "search/explorer.hpp"
#include "search/polish.hpp"
#include "search/sweep.hpp"

namespace pulo::search {
namespace {

/// The sweep gets one turn in this many while the explorer keeps finding new states.
constexpr std::uint64_t turns_of_a_busy_explorer = 16;
/// Each turn that finds nothing gives the sweep one more, up to this many.
constexpr std::uint64_t most_sweeps_in_a_row = 8;
constexpr std::uint64_t barren_turns_for_a_sweep = 4;

class Search {
public:
    Search(const Problem& problem, const Limits& limits)
        : problem_(problem),
          limits_(limits),
          crew_(problem, limits.threads, [this] { return limits_.may_go_on(effort()); }) {}

    Answer run() {
        const Probe::Result first = crew_.leader().begin();
        if (first == Probe::Result::solved) findings_.solution.emplace();
        if (first == Probe::Result::faulted) findings_.fault.emplace();
        if (first != Probe::Result::going) return answer(findings_.solution ? Ending::solved : Ending::impossible);

        explorer_.emplace(problem_, crew_);
        sweep_.emplace(problem_, crew_);
        for (std::uint64_t turn = 0;; ++turn) {
            take_turn(turn);
            if (findings_.solution) {
                findings_.solution = polish(problem_, findings_, [&] { return limits_.may_go_on(effort()); });
                return answer(Ending::solved);
            }
            if (crew_.was_called_off()) return answer(Ending::stopped);
            if (sweep_ && sweep_->is_complete()) return answer(Ending::impossible);
            // The sweep is the one to go, since by now it is very unlikely to finish.
            if (sweep_ && explorer_->archive().bytes() + sweep_->bytes() > limits_.bytes) sweep_.reset();
            if (explorer_->archive().bytes() > limits_.bytes) return answer(Ending::out_of_memory);
            if (!limits_.may_go_on(effort())) return answer(Ending::stopped);
        }
    }

private:
    void take_turn(std::uint64_t turn) {
        barren_turns_ = explorer_->work(findings_) ? 0 : barren_turns_ + 1;
        std::uint64_t sweeps = std::min(barren_turns_ / barren_turns_for_a_sweep, most_sweeps_in_a_row);
        if (turn % turns_of_a_busy_explorer == 0) ++sweeps;
        for (; sweeps > 0 && sweep_ && !findings_.solution; --sweeps) sweep_->work(findings_);
    }

    Effort effort() const {
        if (!explorer_) return {};
        const Archive& archive = explorer_->archive();
        return {findings_.steps, archive.states() + (sweep_ ? sweep_->states() : 0), archive.longest(),
                archive.longest_streak(), archive.frontier()};
    }

    Answer answer(Ending ending) const { return {ending, findings_, effort()}; }

    const Problem& problem_;
    const Limits& limits_;
    Crew crew_;
    Findings findings_;
    std::optional<Explorer> explorer_;
    std::optional<Sweep> sweep_;
    std::uint64_t barren_turns_ = 0;
};

}  // namespace

Answer run(const Problem& problem, const Limits& limits) { return Search(problem, limits).run(); }

}  // namespace pulo::search
