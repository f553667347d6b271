#include "codegen/select/proposals.hpp"

#include <algorithm>

namespace pulo::codegen {

float roll(Dice& dice) {
    constexpr unsigned steps = 1U << 16U;
    return static_cast<float>(pick(dice, steps)) / steps;
}

std::size_t pick(Dice& dice, std::size_t count) { return dice() / 64 % count; }

bool Proposer::may_hold(Reg reg, Byte value) const {
    return has(task_.usable(), reg) && !(has(pair_bits(H), reg) && task_.routine.is_indexed(value));
}

/// Puts a value in the best empty register, if there is one.
void Proposer::place(State& state, const Wish& wish, Mask among, float noise) {
    std::optional<Reg> best;
    float best_score = 0;
    for_each_register(among & state.find({}), [&](Reg reg) {
        if (!may_hold(reg, wish.value)) return;
        const float score =
            2 * wish.in[reg] - 0.7F * outlook_.demand(reg) - (reg >= IXH ? 1.0F : 0) + noise * roll(dice_);
        if (!best || score > best_score) std::tie(best, best_score) = std::pair(reg, score);
    });
    if (best) state.set(*best, wish.value, wish.value.is_variable());
}

State Proposer::fresh(float noise) {
    std::vector<std::pair<float, const Wish*>> ranked;
    for (const Wish& wish : outlook_.wishes()) {
        const float worth = wish.need * (wish.value.is_constant() ? 0.25F : wish.value.is_cell() ? 0.7F : 1);
        ranked.emplace_back(worth + noise * (roll(dice_) - 0.5F), &wish);
    }
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
    State state;
    for (const auto& [worth, wish] : ranked) {
        Mask among = worth > 0.35F ? task_.registers() & ~pair_bits(H) & ~bit(A) : 0;
        for (const Reg reg : {H, L}) among |= wish->in[reg] > 0.5F ? bit(reg) : 0;
        place(state, *wish, among, noise);
    }
    return state;
}

Reg Proposer::any_register() {
    const std::size_t count = has(task_.usable(), IXL) && roll(dice_) < 0.5F ? register_count : std::size_t{IXH};
    return all_registers[pick(dice_, count)];
}

/// The more needed, the likelier.
const Wish& Proposer::any_wish() {
    const auto score = [&](const Wish& wish) {
        return (wish.need + 0.3F) * (wish.value.is_constant() ? 0.7F : 1) * roll(dice_);
    };
    const Wish* best = outlook_.wishes().data();
    float best_score = 0;
    for (const Wish& wish : outlook_.wishes()) {
        if (const float one = score(wish); one > best_score) std::tie(best, best_score) = std::pair(&wish, one);
    }
    return *best;
}

State Proposer::varied(State state) {
    if (outlook_.wishes().empty()) return state;
    const State before = state;
    constexpr int most_changes = 8;
    for (int tries = 0; tries < most_changes && (state == before || roll(dice_) < 0.3F); ++tries) {
        const float kind = roll(dice_);
        Reg reg = any_register();
        if (kind < 0.5F) {  // brings a value in
            const Wish& wish = any_wish();
            const auto* const favourite = std::ranges::max_element(wish.in);
            if (*favourite > roll(dice_) + 0.1F)
                reg = all_registers[static_cast<std::size_t>(favourite - wish.in.begin())];
            const Wish* displaced = outlook_.find(state.holds[reg]);
            if (roll(dice_) < 0.8F) state.forget(wish.value);
            state.set(reg, wish.value, wish.value.is_variable());
            if (displaced != nullptr && displaced != &wish && roll(dice_) < 0.6F) place(state, *displaced, ~bit(A), 1);
        } else if (kind < 0.65F) {
            state.clear(reg);
        } else if (kind < 0.85F) {
            state.exchange(reg, any_register());
        } else if (kind < 0.93F) {  // swaps two pairs
            const Reg pair = pair_of(static_cast<Reg>(reg % A));
            const auto other = static_cast<Reg>((pair + 2) % A);
            state.exchange(pair, other);
            state.exchange(low_of(pair), low_of(other));
        } else {  // has a variable in its slot as well
            state.dirty &= ~state.find(state.holds[reg]);
        }
    }
    for (const Reg reg : all_registers) {
        if (!may_hold(reg, state.holds[reg])) state.clear(reg);
        if (has(state.dirty, reg)) state.dirty |= state.find(state.holds[reg]);
    }
    return state;
}

State Proposer::as_entry(const State& state) {
    State entry;
    for_each_register(main_registers, [&](Reg reg) {
        if (state.holds[reg].is_variable() && entry.find(state.holds[reg]) == 0) entry.set(reg, state.holds[reg], true);
    });
    for (const Wish& wish : outlook_.wishes()) {
        if (wish.value.is_variable() && entry.find(wish.value) == 0) place(entry, wish, main_registers, 0);
    }
    return entry;
}

}  // namespace pulo::codegen
