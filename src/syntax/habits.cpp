#include "syntax/habits.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace pulo::syntax {
namespace {

using Habit = std::pair<std::string_view, std::string_view>;

constexpr auto foreign_tokens = std::to_array<Habit>({
    {"&&", "write 'and' in place of '&&'"},
    {"||", "write 'or' in place of '||'"},
    {"!", "write 'not' in place of '!'"},
    {"++", "write '+= 1' in place of '++'"},
    {"=>", "write '>=' in place of '=>'"},
    {"=<", "write '<=' in place of '=<'"},
    {"<>", "write '!=' in place of '<>'"},
    {"~=", "write '!=' in place of '~='"},
    {"===", "write '==' in place of '==='"},
    {"elif", "write 'else if' in place of 'elif'"},
    {"elseif", "write 'else if' in place of 'elseif'"},
    {";", "Pulo needs no ';'; put each statement on its own line"},
    {"..", "write a range as '1 to 10' or '0 until 10'"},
    {"=", "'=' changes a variable; to compare, write '=='"},
});

constexpr auto foreign_words = std::to_array<Habit>(
    {{"let", "var"},      {"local", "var"},     {"dim", "var"},        {"int", "var"},     {"float", "var"},
     {"bool", "var"},     {"def", "function"},  {"func", "function"},  {"fn", "function"}, {"void", "function"},
     {"class", "actor"},  {"struct", "record"}, {"when", "on"},        {"import", "use"},  {"include", "use"},
     {"switch", "match"}, {"elif", "else if"},  {"elseif", "else if"}, {"this", "self"},   {"null", "none"},
     {"nil", "none"},     {"yes", "true"},      {"no", "false"},       {"string", "text"}, {"str", "text"},
     {"float", "fixed"},  {"double", "fixed"},  {"integer", "int"},    {"number", "int"},  {"boolean", "bool"},
     {"byte", "u8"}});

}  // namespace

std::string_view advice_for(std::string_view token) {
    for (const auto& [foreign, advice] : foreign_tokens) {
        if (foreign == token) return advice;
    }
    return "";
}

std::string suggest(std::string_view word, std::span<const std::string> candidates) {
    const std::string lowered = lower_case(word);
    for (const auto& [foreign, ours] : foreign_words) {
        if (foreign == lowered && std::count(candidates.begin(), candidates.end(), ours) > 0) {
            return "; Pulo's word for that is '" + std::string(ours) + "'";
        }
    }
    return did_you_mean(word, candidates);
}

}  // namespace pulo::syntax
