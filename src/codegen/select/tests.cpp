// Tests, which leave their answer in the flags. A path's `answer` is the condition that then means yes.

#include "codegen/select/patterns.hpp"

namespace pulo::codegen {

void Patterns::test(Path path) {
    switch (step().action) {
        case Action::equal: step().y.is(0) ? test_zero(path) : test_equal(path); break;
        case Action::less: test_less(path); break;
        case Action::bit_set: test_bit(path); break;
        default: path.answer = Condition::c; accumulate(path, Mnemonic::sbc, step().x, step().y);
    }
}

/// The op gives the answer, and changes no register.
void Patterns::answer(Path path, const Op& op, Condition condition) {
    path.locked = 0;
    if (!mover_.emit(path, op)) return;
    path.answer = condition;
    commit(path);
    (*done_)(path);
}

void Patterns::compare(const Path& path, Byte x, Byte y, Condition condition) {
    with_operands(path, x, y, [&](Path ready, const Arg& source) {
        answer(ready, {Mnemonic::cp, accumulator, source}, condition);
    });
}

void Patterns::test_zero(Path path) {
    const Byte x = step().x;
    path.answer = Condition::z;
    // An answer that is to become a number or a result may be of more use in the carry.
    if (steps_[1].action != Action::branch) compare(path, x, Byte::of(1), Condition::c);
    if (path.zero_of == x) {
        (*done_)(path);
        return;
    }
    mover_.load(path, A, x, [&](Path ready) {
        answer(ready, {Mnemonic::or_, accumulator, accumulator}, Condition::z);
    });
    for_each_register(path.state.find(x) & ~bit(A), [&](Reg reg) {
        if (Path up = path; mover_.emit(up, {Mnemonic::inc, Arg::of(reg)}))
            answer(up, {Mnemonic::dec, Arg::of(reg)}, Condition::z);
    });
    if (path[A] != x) compare(path, step().y, x, Condition::z);
}

void Patterns::test_equal(Path path) {
    const Byte x = step().x;
    const Byte y = step().y;
    path.answer = Condition::z;
    compare(path, x, y, Condition::z);
    if (path[A] != x) compare(path, y, x, Condition::z);
    if (y.is(1) || y.is(-1)) modify(path, *counting(y.is(1) ? -1 : 1, 1));
}

void Patterns::test_less(Path path) {
    const Byte x = step().x;
    const Byte y = step().y;
    compare(path, x, y, Condition::c);
    if (path[A] != y) return;
    path.answer = Condition::nc;  // y - x - 1 does not borrow
    with_operands(path, y, x, [&](Path ready, const Arg& source) {
        mover_.vacate(for_result(ready), A, [&](Path free) {
            if (mover_.emit(free, {Mnemonic::scf}) && follow(free, {Mnemonic::sbc, 1, source}, accumulator))
                finish(free, A, false);
        });
    });
}

void Patterns::test_bit(Path path) {
    const Byte x = step().x;
    const Byte number = step().y;
    const auto test_in = [&](Path ready, const Arg& source) {
        answer(ready, {Mnemonic::bit, source, Arg::of(number)}, Condition::nz);
    };
    mover_.read(path, x, false, test_in);
    mover_.load(path, A, x, [&](Path ready) { test_in(ready, accumulator); });
    path.answer = Condition::c;
    if (number.is(0) || number.is(7)) modify_a(path, x, {{number.is(0) ? Mnemonic::rrca : Mnemonic::rlca}});
}

}  // namespace pulo::codegen
