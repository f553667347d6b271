// What people bring from other languages, and what Pulo has in its place. Each answer is "" if there is none.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace pulo::syntax {

inline constexpr std::string_view advice_for_bare_block =
    "a block starts with a word that says what it is, as in 'actor Hero {', 'on tick {' or 'function hop() {'";

/// What to write in place of a character that has no meaning.
std::string_view advice_for_character(char32_t c);

/// The whole message for a symbol or word that only another language has.
std::string_view advice_for_token(std::string_view token);

/// What was probably meant, where the parser wanted one thing and found another.
std::string_view advice_for_slip(std::string_view wanted, std::string_view found);

/// As `did_you_mean`, but it also knows which of the candidates another language's word stands for.
std::string suggest(std::string_view word, std::span<const std::string> candidates);

/// As `suggest`, for a word in a statement, which may also stand for something that takes no word in Pulo.
std::string suggest_in_code(std::string_view word, std::span<const std::string> candidates);

}  // namespace pulo::syntax
