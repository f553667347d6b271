// What people bring from other languages, and what Pulo has in its place.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace pulo::syntax {

/// What to write in place of a symbol or word that the parser did not expect, or "".
std::string_view advice_for(std::string_view token);

/// As `did_you_mean`, but it also knows which of the candidates another language's word stands for.
std::string suggest(std::string_view word, std::span<const std::string> candidates);

}  // namespace pulo::syntax
