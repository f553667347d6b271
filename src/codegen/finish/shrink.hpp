// Savings in the finished instructions of the whole program.
#pragma once

#include "codegen/finish/passes.hpp"

namespace pulo::codegen {

inline bool is_conditional(const assembly::Instruction& instruction) {
    return instruction.operands[0].kind == assembly::Operand::Kind::condition;
}

inline bool falls_through(const assembly::Instruction& instruction) {
    const Mnemonic mnemonic = instruction.mnemonic;
    return is_conditional(instruction) ||
           (mnemonic != Mnemonic::ret && mnemonic != Mnemonic::jp && mnemonic != Mnemonic::jump);
}

/// Drops the nameless labels that nothing uses, then turns a call and a return into a jump, and a jump over one
/// call, jump or return into its condition.
void shorten_jumps(std::vector<Listing>& listings, const assembly::Program& program);

/// Makes a subroutine of each run of instructions that recurs, where the bytes saved outweigh the cycles lost. A run
/// that ends in a jump or a return is jumped to instead. The subroutines are added to the listings.
void outline(std::vector<Listing>& listings, assembly::Program& program);

/// Cuts long listings into pieces, until those that can fill a gap in a page come to `gap_bytes`. When room is short
/// they come to at least a third of the code, since every stretch of memory then has to be filled. Afterwards the
/// weights are good only for their mean.
void split_for_gaps(std::vector<Listing>& listings, int gap_bytes, bool is_short_of_room, assembly::Program& program);

}  // namespace pulo::codegen
