// From a function's chosen code to its section, in the order in which these are called.
#pragma once

#include "asm/program.hpp"
#include "codegen/code.hpp"
#include "codegen/select/state.hpp"

namespace pulo::codegen {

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
