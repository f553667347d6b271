#pragma once

#include <string>

#include "ir/ir.hpp"

namespace pulo::ir {

/// The first way in which the module breaks the rules of `ir.hpp`, followed by the function's text. Empty if none.
std::string verify(const Module& module);
std::string verify(const Module& module, const Function& function);

}  // namespace pulo::ir
