// What the code ahead would like the registers to hold. It flows backwards, as liveness does, and steers the search.
#pragma once

#include <vector>

#include "codegen/select/state.hpp"

namespace pulo::codegen {

struct Wish {
    Byte value;
    float need = 0;    ///< about how many loads it would save to have it in a register
    PerRegister in{};  ///< and how many moves, to have it in each
};

/// Holds a wish for exactly the living variables, and for the constants and cells that are used soon.
class Outlook {
public:
    Outlook() = default;
    explicit Outlook(const VariableSet& live);

    const Wish* find(Byte value) const;
    const std::vector<Wish>& wishes() const { return wishes_; }
    /// How much values that do not exist yet will want a register.
    float pressure(Reg reg) const { return pressure_[reg]; }
    /// How much everything wants it.
    float demand(Reg reg) const;

    /// Adds the outlook of a successor.
    void blend(const Outlook& next, float odds);
    /// From after a step of the block to before it.
    void step_back(const Task& task, const Block& block, std::size_t position);
    /// Makes it wish for just this state.
    void insist(const State& state);

    /// Drops from the state what nothing wishes for, and gives what the rest is worth.
    float judge(State& state, const Rates& rates) const;

private:
    Wish& wish_for(Byte value);
    Wish take(Byte value);
    void fade(const Task& task, const Step& step);
    void cross_call(const Convention& callee);
    void use(const Task& task, Byte value, const PerRegister& in = {});
    void use_address(const Task& task, Byte cell);
    void use_arithmetic(const Task& task, const Block& block, std::size_t position, const Wish& result);
    float worth_of_neighbour(Byte constant, Reg reg) const;

    std::vector<Wish> wishes_;  ///< by value
    PerRegister pressure_{};
};

}  // namespace pulo::codegen
