// Which globals can have any effect on a condition: a backward slice of the whole program.
#pragma once

#include <set>
#include <string>

#include "ir/ir.hpp"

namespace pulo::search {

/// The names of the globals on which the result of this exported function, or the passing of time, can ever depend,
/// through values or through control. It may name too many, and never too few, except that it leaves out what can
/// only bring about a fault.
std::set<std::string> find_influences(const ir::Module& module, const std::string& condition);

}  // namespace pulo::search
