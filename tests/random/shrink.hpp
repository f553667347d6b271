#pragma once

#include <functional>
#include <string>

namespace pulo::random_programs {

/// Cuts statements, blocks and operations out of a program for as long as `still_fails` says so.
std::string shrink(std::string source, const std::function<bool(const std::string&)>& still_fails);

}  // namespace pulo::random_programs
