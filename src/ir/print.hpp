// The IR as text, for people and for tests.
#pragma once

#include <string>
#include <string_view>

#include "ir/ir.hpp"

namespace pulo::ir {

std::string_view name_of(Op op);

/// One line, such as `v3:b = add v1, 2`.
std::string print(const Module& module, const Function& function, ValueId value);
std::string print(const Module& module, const Function& function);
std::string print(const Module& module);

}  // namespace pulo::ir
