#pragma once

#include <string>

namespace pulo::random_programs {

enum class Reach { vm_only, machines_too };

/// Runs a program in every way. Empty if all agree; otherwise its first line says which way failed, and how.
/// It works in a process of its own, so a failed assertion or a hang is just another failure.
std::string compare(const std::string& source, Reach reach);

/// The program's IR as the front end makes it, and after the full optimiser.
std::string show_ir(const std::string& source);

}  // namespace pulo::random_programs
