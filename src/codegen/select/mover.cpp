// Making room: moving values out of the way, and spilling them.

#include "codegen/select/mover.hpp"

#include <algorithm>

namespace pulo::codegen {

void Mover::begin(std::span<const Step> steps, std::span<const Outlook> outlooks, float weight) {
    steps_ = steps;
    outlooks_ = outlooks;
    weight_ = weight;
    position_ = 0;
    ceiling_ = no_ceiling;
    work_ += tree_.size();
    tree_.assign(1, {});
    demands_.resize(outlooks.size());
    for (std::size_t at = 0; at < outlooks.size(); ++at) {
        for (const Reg reg : all_registers) demands_[at][reg] = outlooks[at].demand(reg);
    }
}

std::vector<Line> Mover::lines_of(const Path& path) const {
    std::vector<Line> lines;
    std::vector<Line> waiting;
    for (std::uint32_t at = path.last; at != 0; at = tree_[at].parent) {
        const Node& node = tree_[at];
        const Span span = steps_.empty() ? Span() : steps_[node.position].span;
        (node.earlier ? waiting : lines).push_back({node.op, span});
        std::erase_if(waiting, [&](const Line& store) {
            const bool belongs_here = !node.earlier && store.op.to.slot() == node.in_a;
            if (belongs_here) lines.push_back({store.op, span});
            return belongs_here;
        });
    }
    assert(waiting.empty());
    std::ranges::reverse(lines);
    return lines;
}

bool Mover::emit(Path& path, const Op& op) {
    const Price price = task_.prices(op);
    constexpr float reluctance = 8;
    const bool trespasses = task_.spared != 0 && !op.to.is_memory() &&
                            (touches(op, task_.prices.cpu()).writes & task_.spared & ~task_.pinned()) != 0;
    path.cost += price.at(weight_) * (trespasses ? reluctance : 1);
    if (price.bytes == 0 || path.cost > ceiling_) return false;
    if (op.mnemonic != Mnemonic::ld) {
        const Mask flags = flags_written(op, task_.prices.cpu());
        if (!path.is_free(flags)) return false;
        if ((flags & zero_flag) != 0) path.zero_of = {};
    }
    tree_.push_back({op, path.last, static_cast<std::uint32_t>(position_), path[A]});
    path.last = static_cast<std::uint32_t>(tree_.size() - 1);
    return true;
}

bool Mover::is_needed(const Path& path, Byte value) const {
    if (!value.is_variable()) return false;
    if (path.phase == Path::Phase::before) return outlooks_[position_].find(value) != nullptr;
    if (path.phase == Path::Phase::arguments) return std::ranges::count(steps_[position_].arguments, value) > 0;
    for (const Step& step : steps_.subspan(position_, path.covers)) {
        if (task_.routine.changes(step, value)) return false;
    }
    return wish_after(path, value) != nullptr;
}

/// A cell can be read again, but that may cost more than keeping it.
bool Mover::is_worth_keeping(const Path& path, Byte value) const {
    if (!value.is_cell() || path.phase == Path::Phase::arguments) return false;
    const Wish* wish = path.phase == Path::Phase::before ? outlooks_[position_].find(value) : wish_after(path, value);
    return wish != nullptr && wish->need > 0.4F;
}

Mask Mover::spare_registers(const Path& path, const Wish* wish, Mask among, int count) const {
    const PerRegister& demand = demands_[position_];
    PerRegister scores{};
    Mask free = 0;
    for_each_register(among & task_.registers() & ~path.locked, [&](Reg reg) {
        const Byte held = path[reg];
        const bool is_spare_copy = held.exists() && (path.state.find(held) & ~bit(reg)) != 0;
        if (!is_spare_copy && is_needed(path, held)) return;
        free |= bit(reg);
        scores[reg] = (wish != nullptr ? 2 * wish->in[reg] : 0) - 0.5F * demand[reg] - (reg >= IXH ? 1.5F : 0);
        if (const Wish* evicted = held.exists() ? wish_after(path, held) : nullptr) {
            scores[reg] -= evicted->in[reg] + (is_spare_copy ? 0 : evicted->need * (held.is_constant() ? 0.5F : 2));
        }
    });
    Mask chosen = 0;
    for (; count > 0 && free != chosen; --count) {
        std::optional<Reg> best;
        for_each_register(free & ~chosen, [&](Reg reg) { best = best && scores[*best] >= scores[reg] ? best : reg; });
        chosen |= bit(*best);
    }
    return chosen;
}

Arg Mover::slot_of(Byte variable) const {
    return {.form = task_.near_slots ? Arg::Form::near : Arg::Form::far, .value = {variable, {}}};
}

void Mover::vacate(Path path, Reg reg, Then then) {
    const Byte value = path[reg];
    path.locked |= bit(reg);
    const auto cleared = [&](Path done) {
        if (!value.is_constant()) done.state.clear(reg);
        then(done);
    };
    const bool is_needed_here = is_needed(path, value);
    if ((!is_needed_here && !is_worth_keeping(path, value)) || path.state.find(value) != bit(reg)) {
        cleared(path);
        return;
    }
    move_away(path, reg, cleared);
    if (is_needed_here && has(path.state.dirty, reg)) {
        spill(path, reg, cleared);
    } else {
        cleared(path);
    }
}

/// Copies a register to a spare one, or else to the one whose value is least needed.
void Mover::move_away(const Path& path, Reg reg, Then then) {
    const Wish* wish =
        path.phase == Path::Phase::after ? wish_after(path, path[reg]) : outlooks_[position_].find(path[reg]);
    const auto move_to = [&](Path moved, Reg to) {
        if (!emit(moved, {Mnemonic::ld, Arg::of(to), Arg::of(reg)})) return;
        moved.state.copy(to, moved.state, reg);
        then(moved);
    };
    const Mask reachable = reg == H || reg == L ? main_registers : every_register;
    const Mask spare = spare_registers(path, wish, reachable, path.detours == 0 ? 2 : 1);
    for_each_register(spare, [&](Reg to) {
        Path moved = path;
        ++moved.detours;
        move_to(moved, to);
    });
    if ((spare & plain_registers) != 0 || path.detours > 1 || wish == nullptr) return;

    std::optional<Reg> victim;
    float least = wish->need;
    for_each_register(main_registers & ~bit(A) & ~path.locked & ~spare, [&](Reg other) {
        const Wish* theirs = outlooks_[position_].find(path[other]);
        if (theirs == nullptr || !path[other].is_variable()) return;
        const float need = theirs->need + theirs->in[other] / 2 - (has(path.state.dirty, other) ? 0 : 0.5F);
        if (need < least) std::tie(victim, least) = std::pair(other, need);
    });
    if (!victim) return;
    Path evicting = path;
    evicting.detours = 2;
    spill(evicting, *victim, [&](Path spilled) { move_to(spilled, *victim); });
}

bool Mover::has_passed_through_a(const Path& path, Byte variable) const {
    constexpr int farthest = 40;
    std::size_t checked = position_;
    std::uint32_t at = path.last;
    for (int distance = 0; at != 0 && distance < farthest; ++distance, at = tree_[at].parent) {
        for (; checked > tree_[at].position; --checked) {
            if (task_.routine.changes(steps_[checked - 1], variable)) return false;
        }
        if (tree_[at].in_a == variable && !tree_[at].earlier) return true;
    }
    return false;
}

void Mover::spill(Path path, Reg reg, Then then) {
    const Byte variable = path[reg];
    if (!has(path.state.dirty, reg)) {
        then(path);
        return;
    }
    const auto cleaned = [&](Path done) {
        done.state.dirty &= ~done.state.find(variable);
        then(relocked(done, path.locked));
    };
    if (path[A] != variable && has_passed_through_a(path, variable)) {
        if (!emit(path, {Mnemonic::ld, slot_of(variable), Arg::of(A)})) return;
        tree_.back().earlier = true;
        cleaned(path);
        return;
    }
    const Reg source = path[A] == variable ? A : reg;
    transfer(relocked(path, path.locked | bit(reg)), slot_of(variable), Arg::of(source), variable, cleaned);
}

Path Mover::spill_all(Path path, const State& goal) {
    path.locked = 0;
    path.phase = Path::Phase::before;
    // Spilling one variable may move another, so this looks again each time.
    const auto next_to_spill = [&]() -> std::optional<Reg> {
        for (const Reg reg : {A, B, C, D, E, H, L, IXH, IXL}) {
            const bool may_stay = !is_needed(path, path[reg]) || (goal.find(path[reg]) & goal.dirty) != 0;
            if (has(path.state.dirty, reg) && !may_stay) return reg;
        }
        return std::nullopt;
    };
    while (const std::optional<Reg> reg = next_to_spill()) {
        path.detours = 0;
        path = cheapest_way([&](Then then) { spill(path, *reg, then); }).value();
    }
    path.detours = 0;
    return path;
}

Path Mover::emptied(const Path& path) {
    Path empty = spill_all(path, {});
    empty.state = {};
    return empty;
}

void Mover::transfer(Path path, const Arg& to, const Arg& from, Byte value, Then then) {
    const Op direct{Mnemonic::ld, to, from};
    if (task_.prices(direct).bytes != 0) {
        if (emit(path, direct)) then(path);
        return;
    }
    const Op fetch{Mnemonic::ld, Arg::of(A), from};
    const Op put{Mnemonic::ld, to, Arg::of(A)};
    if (!path.is_free(bit(A))) {
        if (emit(path, {Mnemonic::push, Arg::pair(A)}) && emit(path, fetch)) {
            const Byte kept = std::exchange(path.state.holds[A], Byte());
            if (!emit(path, put) || !emit(path, {Mnemonic::pop, Arg::pair(A)})) return;
            path.state.holds[A] = kept;
            then(path);
        }
        return;
    }
    const bool is_dirty = (path.state.find(value) & path.state.dirty) != 0;
    vacate(relocked(path, path.locked | to.registers() | from.registers()), A, [&](Path free) {
        if (!emit(free, fetch)) return;
        free.state.set(A, task_.routine.is_fleeting(value) ? Byte() : value, is_dirty);
        if (emit(free, put)) then(relocked(free, path.locked));
    });
}

}  // namespace pulo::codegen
