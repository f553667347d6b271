// Packs rooms under one static model. `lib/classic/unpacking.pulo` describes the format, and reads it.
#pragma once

#include <vector>

#include "base/bytes.hpp"

namespace pulo::agd {

/// Blocks are renumbered so that the commonest have the shortest codes. Every table here uses the new numbers.
struct CodedRooms {
    Bytes blocks;  ///< by new number, the old one
    std::uint8_t background = 0;
    Bytes successors;   ///< for each block the likeliest on its right, then likewise below; empty if they do not pay
    Bytes code_totals;  ///< as `PrefixCode` has them: for plain bits, for the run code and for the block code
    std::size_t first_run_total = 0;
    std::size_t first_block_total = 0;
    Bytes runs;  ///< in the order of their codes
    Bytes bits;
    std::vector<int> starts;         ///< of each room, in `bits`
    std::vector<std::size_t> sizes;  ///< likewise; 0 for one that shares the bytes of another

    std::size_t size() const { return successors.size() + code_totals.size() + runs.size() + bits.size(); }
};

/// The rooms are all of one size, and hold numbers below `block_count`. `thorough` trades time for bytes.
CodedRooms code_rooms(const std::vector<Bytes>& rooms, std::size_t width, std::size_t block_count, bool thorough);

}  // namespace pulo::agd
