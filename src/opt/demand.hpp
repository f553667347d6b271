// Which bits of every value in the program can make a difference.
#pragma once

#include <vector>

#include "opt/passes.hpp"

namespace pulo::opt {

using Bits = std::uint16_t;

struct FunctionDemand {
    Table<ValueId, Bits> values;
    std::vector<Bits> parameters;
    Bits result = 0;
};

struct Demand {
    Table<FunctionId, FunctionDemand> functions;
    Table<GlobalId, Bits> globals;
};

Demand find_demand(const Context& context);

}  // namespace pulo::opt
