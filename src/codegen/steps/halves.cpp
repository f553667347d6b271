// Word arithmetic on memory takes fewer registers if each half is loaded, worked out and stored in turn. So this moves
// stores, loads and the `inc` of a pointer, none of which touch the carry, in between the halves.

#include <algorithm>
#include <span>

#include "codegen/steps/passes.hpp"

namespace pulo::codegen {
namespace {

/// Stores the low half of a sum before working out the high half, unless one instruction could store both.
void store_between_halves(const Routine& routine, std::vector<Step>& steps, assembly::Cpu cpu) {
    for (std::size_t at = 0; at + 2 < steps.size(); ++at) {
        const Step& high = steps[at + 1];
        Step& store = steps[at + 2];
        if (!steps[at].gives_carry || !high.result.exists() || high.gives_carry) continue;
        if (store.action != Action::store || store.x != steps[at].result) continue;
        const Cell& cell = routine.cell(store.y);
        if (cpu == assembly::Cpu::z80 && cell.is_plain()) continue;
        if (cell.address.low == high.result || cell.address.high == high.result) continue;
        store.keeps_carry = true;
        std::swap(steps[at + 1], steps[at + 2]);
        at += 2;
    }
}

bool adds_one(const Step& step) { return step.action == Action::add && step.y.is(1) && !step.gives_carry; }

/// Whether `count` works out the address that `load` reads.
bool points(const Routine& routine, const Step& count, const Step& load) {
    return adds_one(count) && load.x.is_cell() && routine.cell(load.x).address.low == count.result;
}

/// Moves the first of the steps to their end, unless one of the others minds.
bool sink_past(const Routine& routine, std::span<Step> steps) {
    Step& first = steps[0];
    const auto minds = [&](const Step& passed) {
        bool uses_it = false;
        for_each_use(routine, passed, [&](Byte used) { uses_it |= used == first.result; });
        return uses_it || passed.action == Action::call || routine.changes(passed, first.x);
    };
    if (first.keeps_carry || std::ranges::any_of(steps.subspan(1), minds)) return false;
    first.keeps_carry = true;
    std::rotate(steps.begin(), steps.begin() + 1, steps.end());
    return true;
}

/// The last of the steps is the high half. Brings down its loads that lie right after another byte, with their `inc`.
void load_between_halves(const Routine& routine, std::span<Step> steps) {
    const Step& high = steps.back();
    std::size_t moved = 0;
    for (std::size_t at = steps.size() - 1; at-- > 0;) {
        const Step& step = steps[at];
        const auto points_to_it = [&](const Step& count) { return points(routine, count, step); };
        const auto is_pointed_to = [&](const Step& load) { return points(routine, step, load); };
        const bool feeds_high = step.action == Action::copy && !routine.is_fleeting(step.x) &&
                                (step.result == high.x || step.result == high.y);
        const bool belongs = feeds_high ? std::ranges::any_of(steps.first(at), points_to_it)
                                        : std::ranges::any_of(steps.last(moved + 1).first(moved), is_pointed_to);
        if (belongs && sink_past(routine, steps.subspan(at, steps.size() - 1 - moved - at))) ++moved;
    }
}

}  // namespace

void interleave_halves(Routine& routine, assembly::Cpu cpu) {
    constexpr std::size_t reach = 12;
    for (Block& block : routine.blocks) {
        store_between_halves(routine, block.steps, cpu);
        for (std::size_t at = 0; at < block.steps.size(); ++at) {
            const std::span<Step> so_far = std::span(block.steps).first(at + 1);
            if (reads_carry(so_far.back().action)) load_between_halves(routine, so_far.last(std::min(reach, at + 1)));
        }
    }
}

}  // namespace pulo::codegen
