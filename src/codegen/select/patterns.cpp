// Moving values, and leaving blocks.

#include "codegen/select/patterns.hpp"

namespace pulo::codegen {

void Patterns::expand(Path path, std::span<const Step> steps, const Then& done) {
    steps_ = steps;
    done_ = &done;
    const Action action = step().action;
    path.phase = Path::Phase::before;
    path.covers = 1;
    path.detours = 0;
    path.locked = reads_answer(action) ? flag_of(path.answer) : 0;
    if (reads_carry(action) || step().keeps_carry) path.locked = path.carry_is_zero ? zero_flag : carry_flag;
    switch (action) {
        case Action::copy: copy(path); break;
        case Action::store: store(path); break;
        case Action::truth: truth(path); break;
        case Action::call: call(path); break;
        case Action::save: save(path); break;
        case Action::restore: restore(path); break;
        case Action::jump: done(path); break;
        case Action::branch: branch(path, 0); break;
        case Action::table: jump_by_table(path); break;
        case Action::leave: leave(path); break;
        case Action::leave_answer: leave_with_answer(path); break;
        default: is_test(action) ? test(path) : calculate(path);
    }
}

/// Forgets what the steps have made stale.
void Patterns::commit(Path& path) const {
    for (const Step& one : steps_.first(path.covers)) {
        const auto is_stale = [&](Byte value) {
            return task_.routine.changes(one, value) || task_.routine.is_fleeting(value);
        };
        for (const Reg reg : all_registers) {
            if (is_stale(path[reg])) path.state.clear(reg);
        }
        if (is_stale(path.zero_of)) path.zero_of = {};
    }
}

/// The step has left its result in `reg`.
void Patterns::finish(Path path, Reg reg, bool sets_zero) {
    commit(path);
    path.state.set(reg, step().result, step().result.exists());
    if (sets_zero) path.zero_of = step().result;
    (*done_)(path);
}

/// The registers that are worth trying for a result: spare ones, and those in which it is much wanted.
Mask Patterns::targets_for(const Path& path, Byte result, int count) const {
    const Wish* wish = mover_.wish_after(path, result);
    Mask targets = mover_.spare_registers(for_result(path), wish, every_register, count);
    for_each_register(wish != nullptr ? task_.registers() : 0,
                      [&](Reg reg) { targets |= wish->in[reg] > 0.5F ? bit(reg) : 0; });
    return targets;
}

void Patterns::copy(Path path) {
    const Byte value = step().x;
    const Byte result = step().result;
    const Wish* wish = mover_.wish_after(path, result);
    if (wish == nullptr && !task_.routine.is_fleeting(value)) {
        commit(path);
        (*done_)(path);
        return;
    }
    const Mask targets = targets_for(path, result, 2);
    const bool suits_slot = wish != nullptr && (wish->need < 0.6F || (targets & plain_registers) == 0);
    mover_.read(path, value, true, [&](Path ready, const Arg& source) {
        ready = for_result(ready);
        const Mask own = source.is_register() ? path.state.find(value) : 0;
        const Mask tried = source.form == Arg::Form::at_pair ? bit(A) : targets | own | bit(A);
        for_each_register(tried, [&](Reg reg) {
            if (value.is_constant() && !has(own, reg)) {
                if (!source.is_register()) mover_.load(ready, reg, value, [&](Path done) { finish(done, reg, false); });
                return;
            }
            const bool keeps_zero = ready.zero_of == value;
            mover_.vacate(ready, reg, [&](Path free) {
                const auto finished = [&](Path done) { finish(done, reg, keeps_zero); };
                has(own, reg) ? finished(free) : mover_.transfer(free, Arg::of(reg), source, value, finished);
            });
        });
        if (!suits_slot) return;
        mover_.transfer(ready, mover_.slot_of(result), source, value, [&](Path done) {
            commit(done);
            (*done_)(done);
        });
    });
}

void Patterns::store(Path path) {
    const Byte value = step().x;
    const bool is_indexed = task_.routine.is_indexed(step().y);
    const Word address = task_.routine.cell(step().y).address;
    Mask tried = path.state.find(value) & main_registers;
    // H or L will do only if the address leaves it alone.
    if (is_indexed && address.low != value) tried &= ~bit(L);
    if (is_indexed && address.high != value) tried &= ~bit(H);
    if (value.is_constant() && !step().result.exists()) store_from(path, Arg::of(value));
    if (tried == 0 && is_indexed && !value.is_constant()) {
        tried = mover_.spare_registers(path, mover_.wish_after(path, value), plain_registers, 1);
    }
    for_each_register(tried | bit(A), [&](Reg reg) {
        mover_.load(path, reg, value, [&](Path ready) { store_from(ready, Arg::of(reg)); });
    });
    if (is_indexed && path.state.find(value) == 0 && !task_.routine.is_indexed(value)) {
        // The address may need A on its way, so it can pay to work that out first.
        mover_.reach(path, step().y, true, [&](Path pointed, const Arg&) {
            mover_.load(pointed, A, value, [&](Path ready) { store_from(ready, Arg::of(A)); });
        });
    }
    if (!is_indexed) store_word(path);
}

void Patterns::store_from(Path path, const Arg& source) {
    const Byte cell = step().y;
    const Word address = task_.routine.cell(cell).address;
    const bool is_findable = !task_.routine.is_fleeting(cell) && !task_.routine.changes(step(), address.low) &&
                             !task_.routine.changes(step(), address.high);
    mover_.reach(path, cell, source.is(A), [&](Path ready, const Arg& target) {
        if (!mover_.emit(ready, {Mnemonic::ld, target, source})) return;
        ready = for_result(ready);
        const bool keeps_zero = ready.zero_of == step().x;
        if (step().result.exists()) {
            ready.locked = (ready.locked & both_flags) | bit(source.reg);
            mover_.vacate(ready, source.reg, [&](Path free) { finish(free, source.reg, keeps_zero); });
            return;
        }
        const bool renames = source.is_register() && is_findable && mover_.wish_after(ready, cell) != nullptr &&
                             !mover_.is_needed(ready, step().x);
        const Mask holders = step().x.is_constant() ? source.registers() : ready.state.find(step().x);
        commit(ready);
        if (!renames || step().x.is_constant()) (*done_)(ready);
        if (!renames) return;
        for_each_register(holders, [&](Reg reg) { ready.state.set(reg, cell); });
        if (keeps_zero) ready.zero_of = cell;
        (*done_)(ready);
    });
}

/// Two stores to neighbouring addresses, as one from a pair.
void Patterns::store_word(Path path) {
    const Step& high = steps_[1];
    if (!task_.is_z80() || high.action != Action::store || step().result.exists() || high.result.exists()) return;
    const Cell& first = task_.routine.cell(step().y);
    const Cell& second = task_.routine.cell(high.y);
    const Word value{step().x, high.x};
    const auto is_awkward = [&](Byte half) {
        return task_.routine.is_indexed(half) || task_.routine.is_fleeting(half);
    };
    if (!first.is_plain() || !second.is_plain() || !Layout::are_neighbours(first.address, second.address)) return;
    if (is_awkward(value.low) || is_awkward(value.high) || task_.routine.changes(step(), value.high)) return;
    path.covers = 2;
    for (const Reg pair : {H, D, B}) {
        if (pair != H && path[pair] != value.high && path[low_of(pair)] != value.low) continue;
        mover_.load_pair(path, pair, value, [&](Path ready) {
            if (!mover_.emit(ready, {Mnemonic::ld, {.form = Arg::Form::far, .value = first.address}, Arg::pair(pair)}))
                return;
            commit(ready);
            for (const auto& [reg, cell] : {std::pair(low_of(pair), step().y), std::pair(pair, high.y)}) {
                const bool is_wanted = mover_.wish_after(ready, cell) != nullptr;
                if (is_wanted && !mover_.is_needed(for_result(ready), ready[reg])) ready.state.set(reg, cell);
            }
            (*done_)(ready);
        });
    }
}

void Patterns::truth(Path path) {
    const Condition yes = step().negated ? opposite(path.answer) : path.answer;
    const Arg a = Arg::of(A);
    path = for_result(path);
    for_each_register(targets_for(path, step().result, 1) | bit(A), [&](Reg reg) {
        mover_.load(path, reg, Byte::of(0), [&](Path ready) {
            ready.locked = 0;
            const Op count =
                reg == A && yes == Condition::c ? Op{Mnemonic::adc, a, a} : Op{Mnemonic::inc, Arg::of(reg), {}, yes};
            if (mover_.emit(ready, count)) finish(ready, reg, !count.guard);
        });
    });
    if (yes != Condition::nc) return;
    mover_.vacate(path, A, [&](Path free) {
        free.locked = 0;
        if (mover_.emit(free, {Mnemonic::sbc, a, a}) && mover_.emit(free, {Mnemonic::inc, a})) finish(free, A, true);
    });
}

void Patterns::save(const Path& path) {
    mover_.load(path, A, step().x, [&](Path ready) {
        if (mover_.emit(ready, {Mnemonic::push, Arg::pair(A)})) (*done_)(ready);
    });
}

void Patterns::restore(const Path& path) {
    mover_.vacate(for_result(path), A, [&](Path free) {
        free.zero_of = {};
        if (mover_.emit(free, {Mnemonic::pop, Arg::pair(A)})) finish(free, A, false);
    });
}

/// Only makes ready: the jump is written with the block's exit.
void Patterns::jump_by_table(const Path& path) {
    mover_.load(path, A, step().x, [&](Path ready) {
        ready.locked |= pair_bits(H);
        mover_.vacate(for_result(ready), A, [&](Path one) {
            mover_.vacate(one, H, [&](Path two) {
                mover_.vacate(two, L, [&](Path free) {
                    for (const Reg lost : {A, H, L}) free.state.clear(lost);
                    (*done_)(free);
                });
            });
        });
    });
}

/// What the next blocks much want may be loaded here, which saves a block on the edge.
void Patterns::branch(Path path, Mask tried) {
    (*done_)(path);
    for (const Wish& wish : mover_.outlook_after(path).wishes()) {
        if (wish.need < 0.8F || (!wish.value.is_constant() && path.state.find(wish.value) == 0)) continue;
        for (const Reg reg : {B, C, D, E, L, H}) {
            if (wish.in[reg] < 0.8F || has(tried, reg) || path[reg] == wish.value) continue;
            if (mover_.is_needed(path, path[reg]) && path.state.find(path[reg]) == bit(reg)) continue;
            mover_.load(path, reg, wish.value, [&](Path ready) { branch(ready, tried | bit(reg)); });
            return;
        }
    }
}

void Patterns::leave(Path path) {
    if (const std::optional<Condition> yes = task_.convention.answer) {
        const Condition wanted = step().x.is(0) ? opposite(*yes) : *yes;
        const Arg a = Arg::of(A);
        // In the order of the conditions: nz, z, nc, c.
        const std::array<Op, 4> setters{
            {{Mnemonic::or_, a, Arg::of(Byte::of(1))}, {Mnemonic::cp, a, a}, {Mnemonic::or_, a, a}, {Mnemonic::scf}}};
        if (mover_.emit(path, setters[index(wanted)])) (*done_)(path);
    } else if (step().y.exists()) {
        mover_.load_pair(path, H, {step().x, step().y}, *done_);
    } else if (step().x.exists()) {
        mover_.load(path, A, step().x, *done_);
    } else {
        (*done_)(path);
    }
}

/// Turns the condition that the test gave into the one that callers expect.
void Patterns::leave_with_answer(Path path) {
    Condition yes = step().negated ? opposite(path.answer) : path.answer;
    const Condition wanted = *task_.convention.answer;
    const Arg a = Arg::of(A);
    bool fits = true;
    path.locked = 0;
    if (flag_of(yes) == zero_flag && yes != wanted) {
        fits = mover_.emit(path, {Mnemonic::scf}) && mover_.emit(path, {Mnemonic::ccf, {}, {}, opposite(yes)});
        yes = Condition::c;
    }
    if (yes != wanted) {
        const bool wants_carry_set = wanted == Condition::c || wanted == Condition::nz;
        if (wants_carry_set != (yes == Condition::c)) fits = fits && mover_.emit(path, {Mnemonic::ccf});
        if (flag_of(wanted) == zero_flag) fits = fits && mover_.emit(path, {Mnemonic::sbc, a, a});
    }
    if (fits) (*done_)(path);
}

}  // namespace pulo::codegen
