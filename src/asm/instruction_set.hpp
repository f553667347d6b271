// Which instructions each CPU has, what they cost, and their bytes.
#pragma once

#include <functional>
#include <optional>

#include "asm/instruction.hpp"
#include "base/bytes.hpp"
#include "base/files.hpp"

namespace pulo::assembly {

constexpr std::int32_t memory_size = 0x10000;
constexpr std::int32_t high_page = 0xFF00;  ///< that `ldh` reaches

constexpr std::int32_t round_up(std::int32_t value, std::int32_t power_of_two) {
    return (value + power_of_two - 1) & -power_of_two;
}

/// Cycles are T-states on the Z80, and 4.19 MHz clocks (four to a machine cycle) on the SM83.
struct Cost {
    int bytes = 0;
    int cycles = 0;        ///< when a condition fails, or a block instruction ends
    int cycles_taken = 0;  ///< when it holds, or repeats; otherwise the same as `cycles`

    bool operator==(const Cost&) const = default;
};

/// Nothing if the CPU has no such instruction. `jump` and `loop` count as their short forms.
std::optional<Cost> cost_of(Cpu cpu, const Instruction& instruction);

using Resolver = std::function<std::int32_t(const Value&)>;

/// Appends the bytes of a real instruction, `db` or `dw` that stands at `address`. Fails if an operand is out of range.
Result<void> encode(Cpu cpu, const Instruction& instruction, std::int32_t address, const Resolver& resolve, Bytes& out);

}  // namespace pulo::assembly
