// Arithmetic on a byte: in A, or in place in any register or in memory.

#include <algorithm>

#include "codegen/select/patterns.hpp"

namespace pulo::codegen {
namespace {

std::optional<Mnemonic> accumulator_mnemonic(const Step& step) {
    switch (step.action) {
        case Action::add: return Mnemonic::add;
        case Action::add_carry: return Mnemonic::adc;
        case Action::subtract: return step.result.exists() ? Mnemonic::sub : Mnemonic::cp;
        case Action::subtract_carry: return Mnemonic::sbc;
        case Action::bit_and: return Mnemonic::and_;
        case Action::bit_or: return Mnemonic::or_;
        case Action::bit_xor: return Mnemonic::xor_;
        default: return std::nullopt;
    }
}

std::optional<Recipe> changing_bit(Mnemonic mnemonic, int bits) {
    const auto mask = static_cast<std::uint8_t>(bits);
    if (!std::has_single_bit(mask)) return std::nullopt;
    return Recipe{mnemonic, 1, Arg::of(Byte::of(std::countr_zero(mask)))};
}

/// Whether the steps add one to a word, so that the low half carries exactly when it becomes zero.
bool counts_word(std::span<const Step> steps) {
    if (steps[0].action != Action::add || !steps[0].y.is(1) || !steps[0].gives_carry) return false;
    const Step& high = steps[steps[1].action == Action::store ? 2 : 1];
    return high.action == Action::add_carry && high.y.is(0) && !high.gives_carry;
}

/// How to do the step to x wherever that lies, if there is a way.
std::optional<Recipe> in_place(const Step& step) {
    const bool doubles = step.x == step.y;
    if (step.action == Action::add && doubles) return Recipe{Mnemonic::sla, 1, {}, true};
    if (step.action == Action::add_carry && doubles) return Recipe{Mnemonic::rl, 1, {}, true};
    if (step.action == Action::shift_right) return Recipe{Mnemonic::srl, 1, {}, true};
    if (step.action == Action::shift_right_signed) return Recipe{Mnemonic::sra, 1, {}, true};
    if (step.action == Action::shift_right_carry) return Recipe{Mnemonic::rr, 1, {}, true};
    if (!step.y.is_number() || step.gives_carry) return std::nullopt;
    const int number = step.y.number();
    switch (step.action) {
        case Action::add: return counting(step.y.signed_number(), 3);
        case Action::add_carry:
            if (number == 0xFF) return Recipe{.mnemonic = Mnemonic::dec, .guard = Condition::nc};
            [[fallthrough]];
        case Action::subtract_carry:
            if (number != 0) return std::nullopt;
            return Recipe{.mnemonic = step.action == Action::add_carry ? Mnemonic::inc : Mnemonic::dec,
                          .guard = Condition::c};
        case Action::bit_or: return changing_bit(Mnemonic::set, number);
        case Action::bit_and: return changing_bit(Mnemonic::res, ~number);
        case Action::rotate:
            if (number == 4) return Recipe{Mnemonic::swap, 1, {}, true};
            return number < 4 ? Recipe{Mnemonic::rlc, number, {}, true} : Recipe{Mnemonic::rrc, 8 - number, {}, true};
        default: return std::nullopt;
    }
}

}  // namespace

void Patterns::calculate(Path path) {
    const Step& one = step();
    if (path.carry_is_zero) {
        path.carry_is_zero = false;
        const Recipe carry{.mnemonic = Mnemonic::inc, .guard = Condition::z};
        modify(path, carry);
        modify_memory(path, carry);
        return;
    }
    if (one.keeps_carry) {
        modify(path, *in_place(one));
        return;
    }
    if (one.gives_carry) calculate_word(path);
    if (counts_word(steps_)) {
        Path counted = path;
        counted.carry_is_zero = true;
        modify(counted, *counting(1, 1));
        modify_memory(counted, *counting(1, 1));
    }
    if (const std::optional<Recipe> recipe = in_place(one)) {
        modify(path, *recipe);
        modify_memory(path, *recipe);
    }
    if (const std::optional<Mnemonic> mnemonic = accumulator_mnemonic(one)) {
        accumulate(path, *mnemonic, one.x, one.y);
        const bool swaps = is_commutative(one.action) && one.x != one.y;
        if (swaps && (!one.y.is_constant() || path[A] != one.x)) accumulate(path, *mnemonic, one.y, one.x);
    }
    if (one.action == Action::rotate) rotate(path);
    if (one.action == Action::bit_xor && one.y.is(0xFF)) modify_a(path, one.x, {{Mnemonic::cpl}});
    if (one.action == Action::subtract && !one.gives_carry) subtract_from(path);
    const bool only_carry = one.action == Action::shift_right && !one.result.exists();
    if (one.action == Action::shift_right_carry || only_carry) modify_a(path, one.x, {{Mnemonic::rra}});
    if (one.action == Action::carry_mask) {
        mover_.vacate(for_result(path), A, [&](Path free) {
            if (follow(free, {Mnemonic::sbc, 1, accumulator}, accumulator)) finish(free, A, true);
        });
    }
}

/// Gets x into A, and y to where an op can read it.
void Patterns::with_operands(Path path, Byte x, Byte y, ThenWith then) {
    const bool is_in_memory = !y.is_constant() && path.state.find(y) == 0 && x != y;
    if (is_in_memory && task_.routine.is_indexed(y) && !task_.routine.is_indexed(x) && path[A] != x) {
        mover_.read(path, y, false, [&](Path pointed, const Arg& source) {
            mover_.load(pointed, A, x, [&](Path ready) { then(ready, source); });
        });
        return;
    }
    mover_.load(path, A, x, [&](Path loaded) { mover_.read(loaded, y, false, then); });
    if (!is_in_memory) return;

    // Through a register: to keep it for later, or because no op can read it where it lies.
    const Wish* wish = mover_.wish_after(path, y);
    const bool is_wanted = wish != nullptr && wish->need > 0.5F && !task_.routine.changes(step(), y);
    if (!is_wanted && task_.is_z80() && task_.near_slots) return;
    for_each_register(mover_.spare_registers(path, wish, plain_registers, 1), [&](Reg reg) {
        mover_.load(path, reg, y,
                    [&](Path fetched) { mover_.load(fetched, A, x, [&](Path ready) { then(ready, Arg::of(reg)); }); });
    });
}

void Patterns::accumulate(Path path, Mnemonic mnemonic, Byte x, Byte y) {
    with_operands(path, x, y, [&](Path ready, const Arg& source) {
        const Recipe recipe{mnemonic, 1, source};
        if (task_.prices({mnemonic, accumulator, source}).bytes == 0) return;
        if (mnemonic == Mnemonic::cp) {
            if (!follow(ready, recipe, accumulator)) return;
            commit(ready);
            (*done_)(ready);
            return;
        }
        mover_.vacate(for_result(ready), A, [&](Path free) {
            if (follow(free, recipe, accumulator)) finish(free, A, true);
        });
    });
}

/// Emits ops that do the step's own work, and so may change the flags.
bool Patterns::follow(Path& path, const Recipe& recipe, const Arg& target) {
    path.locked &= ~both_flags;
    for (int done = 0; done < recipe.count; ++done) {
        if (!mover_.emit(path, {recipe.mnemonic, target, recipe.from, recipe.guard})) return false;
    }
    return true;
}

void Patterns::modify(Path path, const Recipe& recipe) {
    const Byte x = step().x;
    const Mask holders = path.state.find(x);
    const bool is_kept = mover_.is_needed(for_result(path), x);
    const Mask tried = (holders & main_registers) != 0 && !is_kept
                           ? holders | targets_for(path, step().result, 0)
                           : holders | bit(A) | targets_for(path, step().result, 1);
    for_each_register(tried, [&](Reg reg) {
        if (task_.prices({recipe.mnemonic, Arg::of(reg), recipe.from}).bytes == 0) return;
        mover_.load(path, reg, x, [&](Path ready) {
            mover_.vacate(for_result(ready), reg, [&](Path free) {
                if (!follow(free, recipe, Arg::of(reg))) return;
                const bool may_be_djnz =
                    task_.is_z80() && reg == B && recipe.mnemonic == Mnemonic::dec && steps_.size() == 3;
                // The test and the branch may then come almost free.
                if (may_be_djnz && steps_[1].x == step().result && steps_[1].y.is(0))
                    free.cost -= (free.cost - ready.cost) / 2;
                finish(free, reg, recipe.sets_zero);
            });
        });
    });
}

/// Changes a variable in its slot, or does a store back to the operand's cell as well.
void Patterns::modify_memory(Path path, const Recipe& recipe) {
    const Step& next = steps_[1];
    const Byte home = step().x;
    const bool stores_back = home.is_cell() && next.action == Action::store && next.y == home &&
                             !next.result.exists() && next.x == step().result && !task_.routine.changes(step(), home);
    if (stores_back) {
        path.covers = 2;
        if (mover_.wish_after(path, step().result) != nullptr) return;
    } else if (home != step().result || (path.state.find(home) & path.state.dirty) != 0) {
        return;
    }
    mover_.reach(path, home, false, [&](Path ready, const Arg& target) {
        if (!follow(ready, recipe, target)) return;
        commit(ready);
        const Word address = stores_back ? task_.routine.cell(home).address : Word();
        const bool is_findable =
            !stores_back || (!task_.routine.changes(next, address.low) && !task_.routine.changes(next, address.high));
        if (recipe.sets_zero && is_findable) ready.zero_of = home;
        (*done_)(ready);
    });
}

void Patterns::modify_a(Path path, Byte x, std::initializer_list<Recipe> recipes) {
    mover_.load(path, A, x, [&](Path ready) {
        mover_.vacate(for_result(ready), A, [&](Path free) {
            const auto follows = [&](const Recipe& recipe) { return follow(free, recipe, accumulator); };
            if (std::ranges::all_of(recipes, follows)) finish(free, A, std::rbegin(recipes)->sets_zero);
        });
    });
}

void Patterns::rotate(Path path) {
    const int left = step().y.number();
    modify_a(path, step().x, {left <= 4 ? Recipe{Mnemonic::rlca, left} : Recipe{Mnemonic::rrca, 8 - left}});
}

/// Subtracts what A holds already, by negating.
void Patterns::subtract_from(Path path) {
    const Byte x = step().x;
    const Byte y = step().y;
    if (path[A] != y) return;
    if (x.is_constant()) {
        const Recipe add =
            x.is(0) ? Recipe{Mnemonic::inc, 1, {}, true} : Recipe{Mnemonic::add, 1, Arg::of(x.plus(1)), true};
        modify_a(path, y, {{Mnemonic::cpl}, add});
        return;
    }
    with_operands(path, y, x, [&](Path ready, const Arg& source) {
        modify_a(ready, y, {{Mnemonic::sub, 1, source}, {Mnemonic::cpl}, {Mnemonic::inc, 1, {}, true}});
    });
}

}  // namespace pulo::codegen
