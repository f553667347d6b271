// Fitting text into the window. The lines that come out are in Latin-1, a byte for each character.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace pulo::player {

/// A character that Latin-1 lacks becomes '?'.
std::string to_latin1(std::string_view utf8);

/// Breaks the text at its line ends, and between words. A quoted source line is not broken, but slid along with the
/// caret below it until that is in view.
std::vector<std::string> wrap(std::string_view utf8, std::size_t columns);

}  // namespace pulo::player
