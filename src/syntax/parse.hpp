#pragma once

#include "base/diagnostics.hpp"
#include "syntax/tree.hpp"

namespace pulo::syntax {

/// Reads a whole file. A line in error is reported, and reading goes on with the next.
Module parse_module(FileId file, const Sources& sources, Diagnostics& diagnostics);

/// Reads a file that is one expression, as the only declaration of a module: `export function NAME -> bool`.
Module parse_condition(FileId file, const std::string& name, const Sources& sources, Diagnostics& diagnostics);

}  // namespace pulo::syntax
