// From a function's chosen code to its section, in the order in which these are called.
#pragma once

#include "asm/program.hpp"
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

/// Drops or cheapens the ops that give a register or flag what it is known to hold.
void use_known_values(Code& code, const Task& task);

/// Drops the ops whose results nothing reads, stores to slots too.
void remove_dead_ops(Code& code, const Task& task);

/// Gives the slots addresses, from the `first` of the near or far ones on. Gives how many it took.
int assign_slots(Code& code, const Task& task, int first);

/// Replaces neighbouring ops with cheaper ones.
void combine_ops(Code& code, const Task& task);

/// Moves ops between blocks, to share them or to save jumps. Leaves the blocks in reverse postorder.
void reshape(Code& code, const Task& task);

Mask clobbers_of(const Code& code, const Task& task);

/// Where things are, for turning ops into instructions.
struct Places {
    assembly::Program& program;
    const Table<ir::FunctionId, assembly::SymbolId>& functions;
};

/// Instructions, each with the weight of its block.
struct Listing {
    ir::FunctionId function{};  ///< that it counts towards
    std::vector<assembly::Instruction> code;
    std::vector<float> weights;
};

/// Puts the blocks in order, and adds the jumps between them. Jump tables go straight into the program.
Listing write_out(const Code& code, ir::FunctionId function, const Task& task, const Places& places);

}  // namespace pulo::codegen
