#pragma once

#include <span>
#include <string>
#include <string_view>

namespace pulo::fuzz {

/// How far a file goes. Compiling a whole game takes far longer than reading one of its files.
enum class Depth { read, play };

/// A way to give Pulo a file of one kind, as a user would. It says whether the file was accepted.
struct Target {
    std::string_view name;
    bool (*feed)(const std::string& bytes, Depth depth);
};

std::span<const Target> all_targets();

}  // namespace pulo::fuzz
