// The mechanics of inlining. Exported and recursive functions are never expanded.
#pragma once

#include <functional>

#include "opt/passes.hpp"

namespace pulo::opt {

bool can_expand(FunctionId callee, const Context& context);

/// The code to put in place of a call, or null to keep it.
using Expansion = std::function<const Function*(ValueId call)>;

/// False if no call was expanded. The caller stays compact.
bool expand_calls(Function& caller, const Expansion& expansion);

}  // namespace pulo::opt
