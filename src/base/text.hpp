#pragma once

#include <span>
#include <string>
#include <string_view>

namespace pulo {

/// With A to Z lowered, and all else as it was.
std::string lower_case(std::string_view text);

/// With every byte that is not UTF-8 replaced by U+FFFD.
std::string valid_utf8(std::string_view text);

std::u32string code_points(std::string_view text);
/// Without decoding them, so a stray byte from the middle of a character counts for nothing.
std::size_t count_characters(std::string_view text);
/// What follows that many characters, counted likewise.
std::string_view skip_characters(std::string_view text, std::size_t count);
std::string to_utf8(char32_t code_point);

/// With each accent that follows its letter, as macOS may type them, joined to it if Latin-1 has such a letter.
std::string composed(std::string_view text);

/// What all spellings of a file's name have in common: it is composed, and in small Latin, Greek and Cyrillic letters.
std::u32string folded(std::string_view name);

/// Safe to show on a terminal: valid UTF-8, with tabs as spaces and other control codes as U+FFFD.
std::string printable(std::string_view text);

/// "; did you mean 'score'?" for the closest candidate, or "" if none is close.
std::string did_you_mean(std::string_view word, std::span<const std::string> candidates);

}  // namespace pulo
