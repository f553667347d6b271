// Which bits of which globals can have any effect on a condition: a backward slice of the whole program.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "ir/ir.hpp"

namespace pulo::search {

struct Influences {
    std::map<std::string, std::uint16_t, std::less<>> globals;  ///< the bits of each that matter, if any do
    std::uint16_t keys = 0;                                     ///< the bits of `read_keys` that do
};

/// What the result of this exported function, or the passing of time, can ever depend on, through values or through
/// control. It may name too much, and never too little, except that it leaves out what can only bring about a fault.
Influences find_influences(const ir::Module& module, const std::string& condition);

}  // namespace pulo::search
