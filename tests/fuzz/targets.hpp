#pragma once

#include <span>
#include <string>
#include <string_view>

namespace pulo::fuzz {

/// A way to give Pulo a file of one kind, as a user would. It says whether the file was accepted.
struct Target {
    std::string_view name;
    bool (*feed)(const std::string& bytes);
};

std::span<const Target> all_targets();

}  // namespace pulo::fuzz
