// Helps a program to speak as Pulo does.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pulo {

/// The text with nothing in it that a terminal would obey, line ends included.
std::string terminal_safe(std::string_view text);

/// "; did you mean 'score'?" for the closest candidate, or "" if none is close.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace pulo
