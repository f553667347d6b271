#include "codegen/select/mover.hpp"

#include <algorithm>
#include <limits>

namespace pulo::codegen {
namespace {

using Form = Arg::Form;

/// The cheapest of these registers to read.
Reg handiest(Mask registers) { return has(registers, A) ? A : first_of(registers); }

/// Carries on with just these registers locked beyond those that were.
Path relocked(Path path, Mask locked) {
    path.locked = locked;
    return path;
}

}  // namespace

void Mover::begin(std::span<const Step> steps, std::span<const Outlook> outlooks, float weight) {
    steps_ = steps;
    outlooks_ = outlooks;
    weight_ = weight;
    position_ = 0;
    ceiling_ = std::numeric_limits<float>::max();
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
    return {.form = task_.near_slots ? Form::near : Form::far, .value = {variable, {}}};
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
    if ((spare & (bit(H) - 1)) != 0 || path.detours > 1 || wish == nullptr) return;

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

void Mover::reach_slot(Path path, Byte variable, ThenWith then) {
    const Byte address = Byte::slot_address(variable);
    const auto pointed = [&](Path done) {
        done.state.set(H, address);
        done.state.set(L, address);
        done.locked |= pair_bits(H);
        then(done, {.form = Form::at_hl, .reg = H, .value = {variable, {}}});
    };
    if (path[H] == address && path[L] == address) {
        pointed(path);
        return;
    }
    then(path, slot_of(variable));
    if (!path.is_free(pair_bits(H)) || (task_.is_z80() && task_.near_slots)) return;
    path.locked |= pair_bits(H);
    vacate(path, L, [&](Path half) {
        vacate(half, H, [&](Path free) {
            if (emit(free, {Mnemonic::ld, Arg::pair(H), Arg::of(Word{address, address})})) pointed(free);
        });
    });
}

void Mover::reach(Path path, Byte home, bool any_pair, ThenWith then) {
    if (home.is_variable()) {
        reach_slot(path, home, then);
        return;
    }
    const Cell& cell = task_.routine.cell(home);
    const Word address = cell.address;
    if (cell.reach != Cell::Reach::by_address) {
        then(path, cell.reach == Cell::Reach::in_ixl ? Arg::of(IXL) : Arg{Form::at_ix, IXH, false, address});
        return;
    }
    if (address.is_constant()) {
        then(path, {task_.surroundings.layout.is_near(address) ? Form::near : Form::far, B, cell.fleeting, address});
    }
    const bool hl_is_dear = !path.is_free(pair_bits(H)) || (path[L] != address.low && path[L].is_variable());
    Mask spare = any_pair && hl_is_dear && !address.is_constant() ? bit(D) | bit(B) : 0;
    for (const Reg pair : {H, D, B}) {
        const bool has_low = path[low_of(pair)] == address.low;
        const bool has_high = path[pair] == address.high;
        if (!path.is_free((has_low ? 0 : bit(low_of(pair))) | (has_high ? 0 : bit(pair)))) continue;
        if (pair != H) {
            const bool is_empty =
                has(spare, pair) && !is_needed(path, path[pair]) && !is_needed(path, path[low_of(pair)]);
            if (!any_pair || !(has_low || is_empty || (has_high && !address.is_constant()))) continue;
            spare = 0;
        }
        Arg pointer = Arg::at(pair);
        pointer.fleeting = cell.fleeting;
        pointer.page_goes_on = cell.page_goes_on;
        pointer.page_goes_back = cell.page_goes_back;
        load_pair(path, pair, address, [&](Path pointed) { then(pointed, pointer); });
    }
}

void Mover::read(Path path, Byte value, bool any_pair, ThenWith then) {
    if (const Mask holders = path.state.find(value); holders != 0) {
        const Reg reg = handiest(holders);
        then(relocked(path, path.locked | bit(reg)), Arg::of(reg));
        if (!value.is_constant()) return;
    }
    if (value.is_constant()) {
        then(path, Arg::of(value));
    } else {
        reach(path, value, any_pair, then);
    }
}

void Mover::load_constant(Path path, Reg reg, Byte value, Then then) {
    const Arg target = Arg::of(reg);
    const Mask holders = path.state.find(value) & main_registers;
    Op op{Mnemonic::ld, target, Arg::of(value)};
    if (holders != 0 && reg < IXH) {
        op.from = Arg::of(handiest(holders));
    } else if (reg == A && value.is(0) && path.is_free(both_flags) && !path.zero_of.exists()) {
        op = {Mnemonic::xor_, target, target};
    } else if (path[reg].is_constant() && path.is_free(zero_flag)) {
        if (path[reg].plus(1) == value) op = {Mnemonic::inc, target};
        if (path[reg].plus(-1) == value) op = {Mnemonic::dec, target};
    }
    if (!emit(path, op)) return;
    path.state.set(reg, value);
    then(path);
}

void Mover::load(Path path, Reg reg, Byte value, Then then) {
    const Mask locked = path.locked | bit(reg);
    if (path[reg] == value) {
        then(relocked(path, locked));
        return;
    }
    if (!path.is_free(bit(reg))) return;
    if (value.is_constant()) {
        vacate(path, reg, [&](Path free) { load_constant(free, reg, value, then); });
        return;
    }
    read(path, value, reg == A, [&](Path ready, const Arg& source) {
        const bool is_dirty = (ready.state.find(value) & ready.state.dirty) != 0;
        vacate(ready, reg, [&](Path free) {
            transfer(free, Arg::of(reg), source, value, [&](Path done) {
                done.state.set(reg, value, is_dirty);
                then(relocked(done, locked));
            });
        });
    });
}

/// The address of a cell that no register holds, if that is a constant.
std::optional<Word> Mover::fixed_home(const Path& path, Byte value) const {
    if (!value.is_cell() || path.state.find(value) != 0) return std::nullopt;
    const Cell& cell = task_.routine.cell(value);
    return cell.is_plain() ? std::optional(cell.address) : std::nullopt;
}

void Mover::load_whole_pair(Path path, Reg pair, Word value, const Arg& source, Then then) {
    const Op op{Mnemonic::ld, Arg::pair(pair), source};
    if (task_.prices(op).bytes == 0) return;
    path.locked |= pair_bits(pair);
    vacate(path, low_of(pair), [&](Path half) {
        vacate(half, pair, [&](Path free) {
            if (!emit(free, op)) return;
            free.state.set(low_of(pair), value.low);
            free.state.set(pair, value.high);
            then(free);
        });
    });
}

void Mover::load_pair(Path path, Reg pair, Word value, Then then) {
    const Reg low = low_of(pair);
    if (path.is_free(pair_bits(pair)) && path[low] != value.low && path[pair] != value.high) {
        if (value.is_constant()) {
            load_whole_pair(path, pair, value, Arg::of(value), then);
            if (!path[pair].is_constant() && path.state.find(value.high) == 0) return;
        }
        const std::optional<Word> first = fixed_home(path, value.low);
        const std::optional<Word> second = first ? fixed_home(path, value.high) : std::nullopt;
        if (second && Layout::are_neighbours(*first, *second)) {
            load_whole_pair(path, pair, value, {.form = Form::far, .value = *first}, then);
        }
    }
    const Reg other = pair == H ? D : H;
    if (pair != B && path[low] != value.low && path[low_of(other)] == value.low &&
        path.is_free(pair_bits(D) | pair_bits(H))) {
        if (Path swapped = path; emit(swapped, {Mnemonic::ex, Arg::pair(D), Arg::pair(H)})) {
            swapped.state.exchange(D, H);
            swapped.state.exchange(E, L);
            load_pair(swapped, pair, value, then);
        }
    }
    const bool is_in_memory = !value.high.is_constant() && path.state.find(value.high) == 0;
    const bool high_first = path[low] == value.high || path[pair] == value.high ||
                            (is_in_memory && path[pair] != value.low && value.low.is_constant());
    const Placing first = high_first ? Placing{pair, value.high} : Placing{low, value.low};
    const Placing second = high_first ? Placing{low, value.low} : Placing{pair, value.high};
    load(path, first.reg, first.value, [&](Path half) { load(half, second.reg, second.value, then); });
}

/// Indexed cells come first, while HL is free. Then what spoils nothing that the others want, and A last.
std::size_t Mover::next_to_place(const Path& path, std::span<const Placing> placings) const {
    const auto lateness = [&](const Placing& placing) {
        if (task_.routine.is_indexed(placing.value) && path[placing.reg] != placing.value) return 0;
        const auto is_source = [&](const Placing& other) {
            return other.value == path[placing.reg] && path[other.reg] != other.value;
        };
        if (std::ranges::any_of(placings, is_source)) return 4;
        const bool is_at_hand = placing.value.is_constant() || path.state.find(placing.value) != 0;
        return placing.reg == A ? 5 : is_at_hand ? 2 : 3;
    };
    return static_cast<std::size_t>(std::ranges::min_element(placings, {}, lateness) - placings.begin());
}

void Mover::arrange(Path path, std::span<const Placing> placings, Then then) {
    std::array<Placing, register_count> room{};
    std::size_t count = 0;
    const bool needs_hl = std::ranges::any_of(placings, [&](const Placing& placing) {
        return task_.routine.is_indexed(placing.value) && path[placing.reg] != placing.value;
    });
    for (const Placing& placing : placings) {
        const bool may_move = needs_hl && has(pair_bits(H), placing.reg);
        if (path[placing.reg] == placing.value && !may_move) {
            path.locked |= bit(placing.reg);
        } else {
            room[count++] = placing;
        }
    }
    if (count == 0) {
        then(path);
        return;
    }
    const std::span<Placing> rest(room.data(), count);
    const Placing next = rest[next_to_place(path, rest)];
    // Only the cheapest way to do each is followed up, or there would be too many.
    std::optional<Path> best;
    const auto consider = [&](const Path& done) {
        const auto score = [&](const Path& one) {
            const auto is_lost = [&](const Placing& placing) {
                return !placing.value.is_constant() && one.state.find(placing.value) == 0;
            };
            return one.cost + static_cast<float>(std::ranges::count_if(rest, is_lost)) * Rates(weight_).load;
        };
        if (!best || score(done) < score(*best)) best = done;
    };
    const Reg pair = static_cast<Reg>(next.reg & ~1U);
    const auto partner = std::ranges::find(rest, static_cast<Reg>(next.reg ^ 1U), &Placing::reg);
    if (next.reg < A && partner != rest.end() && !needs_hl) {
        load_pair(path, pair, next.reg == pair ? Word{partner->value, next.value} : Word{next.value, partner->value},
                  consider);
    } else {
        load(path, next.reg, next.value, consider);
    }
    if (best) arrange(*best, rest, then);
}

}  // namespace pulo::codegen
