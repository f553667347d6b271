// What the registers hold, and what the search needs to know of the function that it works on.
#pragma once

#include <array>

#include "codegen/op.hpp"
#include "codegen/steps/lower.hpp"

namespace pulo::codegen {

using PerRegister = std::array<float, register_count>;

/// A living variable is in its slot unless a register holds it and is dirty. Constants and cells are only ever copies.
struct State {
    std::array<Byte, register_count> holds;
    Mask dirty = 0;

    /// The registers that hold the value.
    Mask find(Byte value) const {
        Mask found = 0;
        for (const Reg reg : all_registers) found |= holds[reg] == value ? bit(reg) : 0;
        return found;
    }
    void set(Reg reg, Byte value, bool is_dirty = false) {
        holds[reg] = value;
        dirty = (dirty & ~bit(reg)) | (is_dirty ? bit(reg) : 0);
    }
    void clear(Reg reg) { set(reg, {}); }
    void copy(Reg to, const State& source, Reg from) { set(to, source.holds[from], has(source.dirty, from)); }
    void forget(Byte value) {
        for (const Reg reg : all_registers) {
            if (holds[reg] == value) clear(reg);
        }
    }
    void exchange(Reg one, Reg other) {
        const State before = *this;
        copy(one, before, other);
        copy(other, before, one);
    }

    bool operator==(const State&) const = default;
};

struct Task {
    const Routine& routine;
    const Convention& convention;
    const Surroundings& surroundings;
    Prices& prices;
    int effort = 100;  ///< as in `Options`
    bool near_slots = true;
    Mask spared = 0;  ///< registers to leave alone if at all possible, for the callers' sake

    /// Nothing is to stay in a register from one step to the next.
    bool is_plain() const { return effort == 0; }
    bool is_z80() const { return prices.cpu() == assembly::Cpu::z80; }
    Mask pinned() const { return routine.focus ? pair_bits(IXH) : 0; }
    Mask usable() const { return is_z80() ? every_register & ~pinned() : main_registers; }
    Mask registers() const { return usable() & ~spared; }
};

/// Rough costs at one weight, for judging states.
struct Rates {
    explicit Rates(float weight)
        : move(1 + 4 * weight), constant(1 + 3 * weight), load(2 + 10 * weight), store(2.5F + 14 * weight) {}

    float move;
    float constant;  ///< what a constant costs beyond a move
    float load;      ///< likewise, from memory
    float store;
};

}  // namespace pulo::codegen
