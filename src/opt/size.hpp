// Roughly how many bytes code takes on an 8-bit CPU, and how hard it presses on the registers.
#pragma once

#include <span>

#include "ir/uses.hpp"
#include "opt/passes.hpp"

namespace pulo::opt {

int size_of(const Function& function, const Instruction& instruction);
int size_of(const Function& function, BlockId block);
int size_of(const Function& function);

constexpr int bytes_in(Type type) { return type == Type::word ? 2 : type == Type::byte ? 1 : 0; }

/// The bytes of registers that can hold values for long: all but the accumulator and a pointer.
constexpr int spare_registers = 4;

/// The most bytes that are alive at the end of any of these blocks.
int pressure_in(const Function& function, const ir::Liveness& liveness, std::span<const BlockId> blocks);

}  // namespace pulo::opt
