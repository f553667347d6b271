// Savings in the finished instructions of the whole program.
#pragma once

#include "codegen/finish/passes.hpp"

namespace pulo::codegen {

/// Drops the nameless labels that nothing uses, then turns a call and a return into a jump, and a jump over one
/// call, jump or return into its condition.
void shorten_jumps(std::vector<Listing>& listings, const assembly::Program& program);

/// Makes a subroutine of each run of instructions that recurs, where the bytes saved outweigh the cycles lost. A run
/// that ends in a jump or a return is jumped to instead. The subroutines are added to the listings.
void outline(std::vector<Listing>& listings, assembly::Program& program);

}  // namespace pulo::codegen
