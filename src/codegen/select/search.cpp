#include "codegen/select/search.hpp"

#include <algorithm>

namespace pulo::codegen {
namespace {

std::uint32_t hash_of(const Path& path) {
    std::uint32_t hash = path.state.dirty * 8 + (path.carry_is_zero ? 4 : 0) + static_cast<std::uint32_t>(path.answer);
    for (const Byte value : path.state.holds) hash = (std::rotl(hash, 7) ^ value.bits()) * 0x9E3779B1U;
    return hash ^ path.zero_of.bits();
}

/// Whether the zero flag may still save a test of this value, in the next few steps.
bool is_tested_soon(Byte value, std::span<const Step> steps) {
    constexpr std::size_t reach = 4;
    return std::ranges::any_of(steps.first(std::min(reach, steps.size())), [&](const Step& step) {
        return step.x == value && (step.action <= Action::store || (step.action == Action::equal && step.y.is(0)));
    });
}

/// How much worse than the best a path may look, and stay in the beam.
float margin_at(const Rates& rates) { return rates.move * 4; }

}  // namespace

void Search::add(Beam& beam, const Path& path, float score, float margin) {
    if (beam.entries.empty() || score < beam.best) beam.best = score;
    if (score > beam.best + margin) return;
    const std::uint32_t hash = hash_of(path);
    const auto same = std::ranges::find(beam.entries, hash, &Entry::hash);
    if (same == beam.entries.end()) {
        beam.entries.push_back({path, score, hash});
    } else if (score < same->score) {
        *same = {path, score, hash};
    }
}

void Search::narrow(Beam& beam, std::size_t width, float margin) {
    std::erase_if(beam.entries, [&](const Entry& entry) { return entry.score > beam.best + margin; });
    const auto end = beam.entries.begin() + static_cast<std::ptrdiff_t>(std::min(width, beam.entries.size()));
    std::ranges::partial_sort(beam.entries, end, {},
                              [](const Entry& entry) { return std::pair(entry.score, entry.hash); });
    beam.entries.erase(end, beam.entries.end());
}

/// Adds to the later beams each way to do one step after `parent`.
void Search::advance(const Path& parent, const Block& block, std::span<const Outlook> outlooks, std::size_t position) {
    const std::span<const Step> steps = block.steps;
    const Rates rates(block.weight);
    float ceiling = Mover::no_ceiling;
    const auto done = [&](Path path) {
        ++judged_;
        const std::size_t next = position + path.covers;
        if (path.covers == 1) mover_.set_ceiling(ceiling = std::min(ceiling, path.cost + rates.move * 6));
        if (!is_tested_soon(path.zero_of, steps.subspan(next))) path.zero_of = {};
        if (!reads_answer(steps[std::min(next, steps.size() - 1)].action)) path.answer = Condition::nz;
        const float score = path.cost - outlooks[next].judge(path.state, rates);
        add(beam_at(next), path, score - (path.zero_of.exists() ? rates.move / 2 : 0), margin_at(rates));
    };
    patterns_.expand(parent, steps.subspan(position), done);
    mover_.set_ceiling(Mover::no_ceiling);
}

std::vector<Option> Search::block(const Block& block, std::span<const Outlook> outlooks, const State& entry,
                                  std::size_t width, std::size_t count) {
    const float margin = margin_at(Rates(block.weight));
    mover_.begin(block.steps, outlooks, block.weight);
    for (Beam& beam : beams_) beam.entries.clear();
    add(beam_at(0), {.state = entry}, 0, margin);
    for (std::size_t position = 0; position < block.steps.size(); ++position) {
        Beam& beam = beam_at(position);
        narrow(beam, width, margin);
        mover_.go_to(position);
        if (!task_.is_plain()) {
            for (const Entry& parent : beam.entries) advance(parent.path, block, outlooks, position);
        }
        const bool is_dead_end = beam_at(position + 1).entries.empty() && beam_at(position + 2).entries.empty();
        if (is_dead_end) advance(mover_.emptied(beam.entries.front().path), block, outlooks, position);
        beam.entries.clear();
    }

    Beam& last = beam_at(block.steps.size());
    narrow(last, block.successors.empty() ? 1 : count, margin);
    std::vector<Option> options;
    for (Entry& found : last.entries) {
        State& exit = found.path.state;
        for (const Reg reg : all_registers) {
            // An edge could not be sure to bring these about.
            const bool needs_hl = has(pair_bits(H), reg) && task_.routine.is_indexed(exit.holds[reg]);
            if (needs_hl || exit.holds[reg].kind() == Byte::Kind::slot_address) exit.clear(reg);
        }
        options.push_back({entry, exit, found.path.cost, found.score, found.path.answer, mover_.lines_of(found.path)});
    }
    return options;
}

std::vector<Line> Search::edge(const State& from, const State& to, const VariableSet& live, float weight) {
    Outlook outlook(live);
    outlook.insist(to);
    mover_.begin({}, std::span(&outlook, 1), weight);
    std::vector<Placing> placings;
    for (const Reg reg : all_registers) {
        if (to.holds[reg].exists()) placings.push_back({reg, to.holds[reg]});
    }
    const auto arranged = [&](const Path& path) {
        return cheapest_way([&](Then then) { mover_.arrange(path, placings, then); });
    };
    const Path spilled = mover_.spill_all({.state = from}, to);
    const std::optional<Path> direct = task_.is_plain() ? std::nullopt : arranged(spilled);
    return mover_.lines_of(direct ? *direct : arranged(mover_.emptied(spilled)).value());
}

float estimate_edge(const Task& task, const State& from, const State& to, const Rates& rates) {
    float cost = 0;
    Mask stored = 0;
    for_each_register(from.dirty, [&](Reg reg) {
        if (has(stored, reg) || (to.find(from.holds[reg]) & to.dirty) != 0) return;
        stored |= from.find(from.holds[reg]);
        cost += rates.store + (from.holds[A] == from.holds[reg] ? 0 : rates.move * 0.8F);
    });
    for (const Reg reg : all_registers) {
        const Byte value = to.holds[reg];
        const Byte before = from.holds[reg];
        if (!value.exists() || before == value) continue;
        cost += reg >= IXH ? rates.move * 2 : rates.move;
        if (const Mask sources = from.find(value); sources != 0) {
            if ((sources & main_registers) == 0) cost += rates.move;
            const bool is_roundabout =
                reg >= IXH ? (sources & ~pair_bits(H)) == 0 : has(pair_bits(H), reg) && (sources & main_registers) == 0;
            if (is_roundabout) cost += rates.move * (to.holds[A].exists() ? 3.0F : 1.0F);
            const Reg source = first_of(sources);
            if (before.exists() && to.holds[source] == before) cost += rates.move * 0.7F;
        } else if (value.is_constant()) {
            const bool is_next = before.is_constant() && (before.plus(1) == value || before.plus(-1) == value);
            cost += is_next ? 0 : rates.constant;
        } else {
            cost += task.routine.is_indexed(value) ? rates.load * 3 : rates.load + (reg == A ? 0 : rates.move * 0.6F);
        }
    }
    return cost;
}

}  // namespace pulo::codegen
