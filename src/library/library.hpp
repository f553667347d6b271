#pragma once

#include <optional>

#include "base/embedded.hpp"

namespace pulo {

/// Everything in `lib/`, by paths such as "core/arithmetic.pulo".
std::span<const EmbeddedFile> library_files();

std::optional<std::string_view> library_file(std::string_view path);

}  // namespace pulo
