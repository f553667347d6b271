#pragma once

#include "arguments.hpp"

namespace pulo::cli {

Exit new_command(const Arguments& arguments);
Exit play_command(const Arguments& arguments);
Exit check_command(const Arguments& arguments);
Exit run_command(const Arguments& arguments);
Exit build_command(const Arguments& arguments);
Exit import_command(const Arguments& arguments);
Exit preview_command(const Arguments& arguments);
Exit solve_command(const Arguments& arguments);

}  // namespace pulo::cli
