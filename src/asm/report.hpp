// What a linked program tells people and their tools.
#pragma once

#include <string>

#include "asm/linker.hpp"

namespace pulo::assembly {

/// Lines of `00:8000 name` for the exported symbols, by address.
std::string symbol_file(const Linked& linked);

/// Addresses, bytes, cycles and instructions, under the source lines that they came from.
std::string listing(const Linked& linked, const Sources& sources);

/// The bytes used and free in each memory, by part, with the largest names in each part.
std::string size_report(const Linked& linked);

}  // namespace pulo::assembly
