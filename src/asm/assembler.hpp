// Assembly text, as drivers write it, to instructions. docs/assembly.md describes the text.
#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "asm/program.hpp"
#include "base/diagnostics.hpp"

namespace pulo::assembly {

/// Text, or a symbol that stands in the text as a name would.
using Piece = std::variant<std::string, SymbolId>;

/// Assembles one function's text, whose first line is the line on which `span` starts. Labels are local to the text,
/// but `name::` defines and exports `program.global(name)`, and a name that the text does not define means that global.
std::vector<Instruction> assemble(std::span<const Piece> text, Span span, Program& program, const Sources& sources,
                                  Diagnostics& diagnostics);

}  // namespace pulo::assembly
