// The manual page and the shells' completions, written from the table of commands.
#pragma once

#include "arguments.hpp"

namespace pulo::cli {

std::vector<std::string> reference_formats();

std::string write_reference(const Program& program, const std::string& format);

}  // namespace pulo::cli
