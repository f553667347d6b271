#pragma once

#include "front/model/program.hpp"

namespace pulo::front {

/// For the symbols from `first_symbol` on, which have just been declared: traces what each actor or member is built on,
/// ties each handler to its event, and reports the names that something is given twice.
void connect_declarations(Program& program, std::size_t first_symbol);

}  // namespace pulo::front
