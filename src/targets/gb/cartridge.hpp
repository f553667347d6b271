// From an optimised program to a Game Boy cartridge.
#pragma once

#include <optional>

#include "targets/machine/product.hpp"

namespace pulo::targets::gb {

/// 32 KB, for both the original and the Color, with battery RAM if the game has saved variables.
/// Gives nothing if there were errors.
Attempt<Product> build_cartridge(const ir::Module& module, const Request& request, const Sources& sources,
                                 Diagnostics& diagnostics);

}  // namespace pulo::targets::gb
