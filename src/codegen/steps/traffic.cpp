// Counts how the routines reach memory. They were lowered for a sketch of a layout, so each index shows as it is.

#include <algorithm>

#include "codegen/steps/passes.hpp"

namespace pulo::codegen {
namespace {

class TrafficCount {
public:
    TrafficCount(const Routine& routine, const Layout& layout, Traffic& traffic)
        : routine_(routine), layout_(layout), traffic_(traffic) {}

    void run() {
        std::vector<Trail> trails(routine_.blocks.size());
        for (int pass = 0; pass < 2; ++pass) {
            counts_ = pass == 1;  // by then the trails have come round the loops
            for (std::size_t at = 0; at < routine_.blocks.size(); ++at) {
                const Block& block = routine_.blocks[at];
                worth_ = 1 + 4 * block.weight;
                const auto weight = [&](std::size_t before) { return routine_.blocks[before].weight; };
                trail_ = at == 0 ? Trail() : trails[std::ranges::max(block.predecessors, {}, weight)];
                for (const Step& step : block.steps) {
                    if (counts_) note_counters(step);
                    for_each_operand(step, [&](Byte operand) { count(operand); });
                    if (step.action == Action::call) trail_.clear();
                }
                trails[at] = trail_;
            }
        }
        for (auto& [index, indexing] : indexings_) {
            indexing.is_counter = index.is_variable() && counters_.contains(index) && !others_.contains(index);
            if (!indexing.rows.empty()) traffic_.indexings.push_back(std::move(indexing));
        }
    }

private:
    /// The row that each index last reached.
    using Trail = std::map<Byte, std::size_t>;
    static constexpr std::size_t longest_trail = 32;

    /// A counter is only ever stepped, copied, and compared with a constant.
    void note_counters(const Step& step) {
        const bool steps = step.action == Action::add && step.y.is_number();
        const bool compares = step.action == Action::equal && step.y.is_number();
        if (steps && step.x == step.result) counters_.insert(step.x);
        if (compares && !step.y.is(0) && worth_ > indexings_[step.x].last_worth) {
            indexings_[step.x].last = step.y.number();
            indexings_[step.x].last_worth = worth_;
        }
        if (steps || compares || step.action == Action::copy) return;
        for_each_operand(step, [&](Byte operand) { others_.insert(operand); });
    }

    std::size_t row_of(const Cell& cell) const {
        return static_cast<std::size_t>(&layout_.row_of({*cell.global, cell.part}) - layout_.rows.data());
    }

    void count(Byte operand) {
        if (!operand.is_cell()) return;
        const Cell& cell = routine_.cell(operand);
        count(cell.address.low);
        count(cell.address.high);
        if (!cell.global) return;
        const std::size_t row = row_of(cell);
        if (cell.address.is_constant()) {
            if (counts_) traffic_.direct[row] += worth_;
            return;
        }
        if (trail_.size() > longest_trail) trail_.clear();
        const auto [previous, is_first] = trail_.emplace(cell.address.low, row);
        const std::size_t before = std::exchange(previous->second, row);
        if (!counts_) return;
        float& worth = indexings_[cell.address.low].rows[row];
        worth = std::max(worth, worth_) + 0.3F * std::min(worth, worth_);
        ++traffic_.places[row];
        if (cell.address.low.is_cell() && cell.address.high.is_constant())
            ++traffic_.places_by_index[row_of(routine_.cell(cell.address.low))][row];
        if (before != row) traffic_.steps_between[std::minmax(before, row)] += worth_;
    }

    const Routine& routine_;
    const Layout& layout_;
    Traffic& traffic_;
    bool counts_ = false;
    float worth_ = 0;
    Trail trail_;
    std::map<Byte, Indexing> indexings_;
    VariableSet counters_;
    VariableSet others_;
};

}  // namespace

Traffic measure_traffic(const Routines& routines, const Layout& sketch) {
    Traffic traffic;
    for (const Routine& routine : routines) TrafficCount(routine, sketch, traffic).run();
    return traffic;
}

}  // namespace pulo::codegen
