// Which registers, flags and slots are alive in chosen code.
#pragma once

#include "codegen/code.hpp"
#include "codegen/select/state.hpp"

namespace pulo::codegen {

/// What a line or the end of a block reads and writes, with all that a call or a return does.
Touches touches(const Op& op, const Task& task);
Touches touches_at_exit(const CodeBlock& block, const Task& task);

/// The registers and flags that are alive at the start of each block.
std::vector<Mask> live_registers(const Code& code, const Task& task);
Mask live_at_exit(const CodeBlock& block, const std::vector<Mask>& live, const Task& task);
std::vector<Mask> live_after_lines(const CodeBlock& block, const std::vector<Mask>& live, const Task& task);

/// The registers that a caller loses.
Mask clobbers_of(const Code& code, const Task& task);

/// The variable whose slot the argument reads or writes, if any.
inline Byte slot_in(const Arg& arg) { return arg.is_memory() ? arg.slot() : Byte(); }
/// From the slots that are alive after the op to those alive before it.
void step_slots_back(VariableSet& live, const Op& op);
/// The slots that are alive at the end of each block.
std::vector<VariableSet> live_slots(const Code& code);

}  // namespace pulo::codegen
