// Arithmetic in assembly text, with Pulo's order of operators.
#pragma once

#include <functional>

#include "asm/tokens.hpp"
#include "base/files.hpp"

namespace pulo::assembly {

/// What a name, or "$", stands for.
using Lookup = std::function<Value(const std::string& name)>;

/// Works out what it can. The rest becomes formulas in `program`, for the linker.
Result<Value> evaluate(Tokens tokens, const Lookup& lookup, Program& program);

}  // namespace pulo::assembly
