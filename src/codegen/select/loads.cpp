// Reaching memory, and loading registers and pairs.

#include <algorithm>

#include "codegen/select/mover.hpp"

namespace pulo::codegen {
namespace {

using Form = Arg::Form;

/// The cheapest of these registers to read.
Reg handiest(Mask registers) { return has(registers, A) ? A : first_of(registers); }

}  // namespace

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
    enum Turn { indexed, at_hand, from_memory, spoils_another, into_a };
    const auto lateness = [&](const Placing& placing) {
        if (task_.routine.is_indexed(placing.value) && path[placing.reg] != placing.value) return indexed;
        const auto is_source = [&](const Placing& other) {
            return other.value == path[placing.reg] && path[other.reg] != other.value;
        };
        if (std::ranges::any_of(placings, is_source)) return spoils_another;
        const bool is_at_hand = placing.value.is_constant() || path.state.find(placing.value) != 0;
        return placing.reg == A ? into_a : is_at_hand ? at_hand : from_memory;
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
    const Reg pair = pair_of(next.reg);
    const auto partner = std::ranges::find(rest, partner_of(next.reg), &Placing::reg);
    if (next.reg < A && partner != rest.end() && !needs_hl) {
        load_pair(path, pair, next.reg == pair ? Word{partner->value, next.value} : Word{next.value, partner->value},
                  consider);
    } else {
        load(path, next.reg, next.value, consider);
    }
    if (best) arrange(*best, rest, then);
}

}  // namespace pulo::codegen
