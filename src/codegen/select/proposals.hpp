// States to try where the code before has little say: at the head of a loop, and at a function's entry.
#pragma once

#include <random>

#include "codegen/select/outlook.hpp"

namespace pulo::codegen {

/// The standard fixes its numbers, so a build is the same everywhere.
using Dice = std::minstd_rand;

/// A number from 0 up to 1.
float roll(Dice& dice);
/// A whole number below `count`.
std::size_t pick(Dice& dice, std::size_t count);

class Proposer {
public:
    Proposer(const Task& task, const Outlook& outlook, Dice& dice) : task_(task), outlook_(outlook), dice_(dice) {}

    /// Gives the most needed values the registers that they wish for. `noise` blurs the wishes.
    State fresh(float noise);
    /// Changes one or two things.
    State varied(State state);

    /// Every living parameter in a register of its own, as near to `state` as can be, and nothing else.
    State as_entry(const State& state);

private:
    bool may_hold(Reg reg, Byte value) const;
    void place(State& state, const Wish& wish, Mask among, float noise);
    Reg any_register();
    const Wish& any_wish();

    const Task& task_;
    const Outlook& outlook_;
    Dice& dice_;
};

}  // namespace pulo::codegen
