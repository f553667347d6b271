#pragma once

#include <vector>

#include "base/bytes.hpp"

namespace pulo::support {

/// What a tape's BASIC loader does, found by reading it.
struct LoadedTape {
    struct Block {
        std::uint16_t address = 0;
        Bytes bytes;
    };

    std::vector<Block> blocks;      ///< the BASIC program and the CODE blocks
    std::vector<Bytes> headerless;  ///< left for the program to ask the ROM for
    std::uint16_t entry = 0;        ///< after USR
    std::uint16_t stack_top = 0;    ///< after CLEAR
};

/// Throws if the tape is damaged, or its loader lacks CLEAR or USR.
LoadedTape read_tape(ByteView tape);

}  // namespace pulo::support
