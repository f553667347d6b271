// A call: first whatever must outlive it is made safe, then the arguments are put in place.

#include <algorithm>

#include "codegen/select/patterns.hpp"

namespace pulo::codegen {

struct Patterns::Shelter {
    Mask lost = 0;  ///< to the callee, or to its arguments
    std::array<Reg, 5> pushed{};
    std::size_t pushes = 0;
    Mask on_stack = 0;
    State stack;  ///< what the pushed pairs held
};

void Patterns::call(Path path) {
    const Convention& callee = task_.surroundings.conventions[step().callee];
    Shelter saved{.lost = callee.clobbers};
    for (std::size_t at = 0; at < step().arguments.size(); ++at) {
        const std::optional<Reg> reg = callee.parameters[at];
        if (reg && path[*reg] != step().arguments[at]) saved.lost |= bit(*reg);
    }
    for_each_register(~saved.lost, [&](Reg reg) {
        if (mover_.is_needed(for_result(path), path[reg]) || has(callee.parameter_mask(), reg)) path.locked |= bit(reg);
    });
    if (task_.surroundings.module.functions[step().callee].external &&
        (task_.pinned() & (callee.clobbers | callee.parameter_mask())) != 0) {
        if (!mover_.emit(path, {Mnemonic::push, Arg::pair(IXH)})) return;
        saved.pushed[saved.pushes++] = IXH;
    }
    shelter(path, saved, saved.lost & every_register);
}

/// Sees to the registers in `rest`, A first, so that A is then free to carry the others.
void Patterns::shelter(Path path, Shelter saved, Mask rest) {
    if (rest == 0) {
        pass_arguments(path, saved);
        return;
    }
    const Reg reg = has(rest, A) ? A : first_of(rest);
    rest &= ~bit(reg);
    const Byte value = path[reg];
    const Mask safe = (~saved.lost & path.locked) | saved.on_stack;
    if (!mover_.is_needed(for_result(path), value) || (path.state.find(value) & safe) != 0) {
        shelter(path, saved, rest);
        return;
    }
    const Wish* wish = mover_.wish_after(path, value);
    const Mask spare =
        mover_.spare_registers(path, wish, reg == H || reg == L ? ~saved.lost & main_registers : ~saved.lost, 1);
    for_each_register(spare, [&](Reg to) {
        Path moved = path;
        if (!mover_.emit(moved, {Mnemonic::ld, Arg::of(to), Arg::of(reg)})) return;
        moved.state.copy(to, path.state, reg);
        moved.locked |= bit(to);
        shelter(moved, saved, rest);
    });

    const Reg pair = pair_of(reg);
    const Convention& callee = task_.surroundings.conventions[step().callee];
    if (Path pushed = path;
        (pair_bits(pair) & callee.result_mask()) == 0 && mover_.emit(pushed, {Mnemonic::push, Arg::pair(pair)})) {
        Shelter more = saved;
        more.pushed[more.pushes++] = pair;
        more.on_stack |= pair_bits(pair) & every_register;
        for_each_register(pair_bits(pair), [&](Reg half) { more.stack.copy(half, path.state, half); });
        pushed.locked |= pair_bits(pair) & every_register;
        shelter(pushed, more, rest);
    }

    // While A carries this one, nothing may move into a register that has been seen to.
    Path careful = path;
    careful.locked |= saved.lost & ~bit(A) & every_register;
    mover_.spill(careful, reg, [&](Path spilled) {
        spilled.locked = path.locked;
        shelter(spilled, saved, rest);
    });
}

void Patterns::pass_arguments(Path path, const Shelter& saved) {
    const Convention& callee = task_.surroundings.conventions[step().callee];
    std::array<Placing, register_count> placings{};
    std::size_t count = 0;
    for (std::size_t at = 0; at < step().arguments.size(); ++at) {
        if (callee.parameters[at]) placings[count++] = {*callee.parameters[at], step().arguments[at]};
    }
    path.locked = 0;
    for_each_register(~saved.lost, [&](Reg reg) {
        if (mover_.is_needed(for_result(path), path[reg])) path.locked |= bit(reg);
    });
    path.phase = Path::Phase::arguments;
    mover_.arrange(path, std::span(placings).first(count), [&](Path ready) {
        if (!mover_.emit(ready, {.mnemonic = Mnemonic::call, .callee = step().callee})) return;
        for_each_register(callee.clobbers, [&](Reg reg) { ready.state.clear(reg); });
        for (std::size_t at = saved.pushes; at-- > 0;) {
            if (!mover_.emit(ready, {Mnemonic::pop, Arg::pair(saved.pushed[at])})) return;
            for_each_register(pair_bits(saved.pushed[at]),
                              [&](Reg half) { ready.state.copy(half, saved.stack, half); });
        }
        commit(ready);
        for_each_register(ready.state.dirty, [&](Reg reg) { ready.state.dirty |= ready.state.find(ready[reg]); });
        const std::array results{step().result, step().result_high};
        for (std::size_t at = 0; at < callee.results.size(); ++at)
            ready.state.set(callee.results[at], results[at], results[at].exists());
        ready.answer = callee.answer.value_or(Condition::nz);
        (*done_)(ready);
    });
}

}  // namespace pulo::codegen
