// From an optimised program to a ZX Spectrum tape.
#pragma once

#include <optional>

#include "targets/machine/product.hpp"

namespace pulo::targets::zx {

/// A .tap that loads on 48K and 128K machines. Whatever the program places in the screen's memory is its loading
/// screen. Gives nothing if there were errors.
Attempt<Product> build_tape(const ir::Module& module, const Request& request, const Sources& sources,
                            Diagnostics& diagnostics);

}  // namespace pulo::targets::zx
