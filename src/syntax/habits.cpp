#include "syntax/habits.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace pulo::syntax {
namespace {

/// Words between spaces, and what to say of any of them.
struct Habit {
    std::string_view words;
    std::string_view answer;

    bool lists(std::string_view word) const {
        return (" " + std::string(words) + " ").find(" " + lower_case(word) + " ") != std::string::npos;
    }
};

constexpr auto foreign_characters = std::to_array<Habit>({
    {"≥", "write >="},
    {"≤", "write <="},
    {"≠", "write !="},
    {"× ·", "write *"},
    {"÷", "write /"},
    {"—", "write -"},
    {"« » ″", "a text goes between \" and \""},
    {"`", "a text goes between \" and \", and the ``` round a sample is no part of it"},
    {"…", "put your own code in its place"},
    {"?", "to choose a value, write: if CONDITION then A else B"},
    {"$", "a name has no $, and hexadecimal is written as in 0xFF"},
    {"\\", "a comment starts with //"},
    {"\u00AD", "it may be invisible, so type this line again"},
});

constexpr auto foreign_tokens = std::to_array<Habit>({
    {"&&", "write 'and' in place of '&&'"},
    {"||", "write 'or' in place of '||'"},
    {"!", "write 'not' in place of '!'"},
    {"++", "write '+= 1' in place of '++'"},
    {"=>", "write '>=' in place of '=>'"},
    {"=<", "write '<=' in place of '=<'"},
    {"<> ~= =! !==", "write '!=' for 'is not equal to'"},
    {"===", "write '==' in place of '==='"},
    {":=", "write '=' in place of ':='"},
    {"**", "Pulo has no powers; multiply, as in: n * n"},
    {"mod", "write '%' in place of 'mod'"},
    {"elif elseif elsif", "write 'else if' as two words"},
    {";", "Pulo needs no ';'; put each statement on its own line"},
    {"..", "write a range as '1 to 10' or '0 until 10'"},
});

struct Slip {
    std::string_view wanted;
    Habit found;  ///< with no words, anything
};

constexpr auto slips = std::to_array<Slip>({
    {"'{'", {"then do :", "put what follows between { and }"}},
    {"'{'", {"not", "write '!=' for 'is not equal to', or put 'not' before the whole condition"}},
    {"'{'", {"in", "compare with each value, as in: n == 1 or n == 2"}},
    {"'{'", {"times", "leave it out, as in: repeat 10 { }"}},
    {"'{'", {"step", "a 'for' counts by 1, so use a 'while' for other steps"}},
    {"'{'", {"to until", "list each value, as in: 1, 2, 3"}},
    {"'in'", {"", "write it as in: for i in 1 to 10, or: for coin in Coin"}},
    {"')'", {",", "a setting's values take no ( ), and a list goes between [ and ]"}},
    {"a value", {"< <= > >= == !=", "write the whole comparison on each side of 'and' or 'or'"}},
    {"a value", {"+", "leave it out, or to add to a variable, write '+='"}},
    {"a value", {"and or", "to go on from the line above, move this word to the end of that line"}},
    {"a value", {"/", "a comment starts with //"}},
    {"the end of the line", {",", "put each statement on its own line, and write numbers as in 1000 or 1.5"}},
    {"the end of the line", {") ]", "it closes nothing, so remove it"}},
    {"the end of the line", {"if", "to choose a value, write: if CONDITION then A else B"}},
    {"the end of the line", {"x", "to multiply, write *"}},
    {"the end of the line", {"->", "write '.' before a part of something, as in: Hero.x"}},
    {"the end of the line", {"else", "an 'if' can have only one, after all its 'else if's"}},
});

constexpr auto foreign_words = std::to_array<Habit>({
    {"let local dim int float bool string", "var"},
    {"def func fn void sub procedure", "function"},
    {"class object sprite", "actor"},
    {"struct", "record"},
    {"when", "on"},
    {"import include", "use"},
    {"switch select", "match"},
    {"elif elseif elsif", "else if"},
    {"this me", "self"},
    {"null nil undefined nothing", "none"},
    {"yes", "true"},
    {"no", "false"},
    {"string str", "text"},
    {"float double", "fixed"},
    {"integer number", "int"},
    {"boolean", "bool"},
    {"byte", "u8"},
    {"size len count", "length"},
    {"update frame step draw", "tick"},
    {"init ready create setup", "start"},
    {"collision collide hit", "touch"},
    {"touching touches collides", "overlaps"},
    {"destroy delete kill die", "remove"},
    {"new create clone", "spawn"},
    {"key key_pressed key_down keydown", "held"},
    {"rnd rand randint", "random"},
    {"image costume picture", "sprite"},
});

constexpr auto foreign_statements = std::to_array<Habit>({
    {"set", "to set a variable, write as in: score = 0"},
    {"change", "to change a variable, write as in: score += 1"},
    {"forever", "leave it out, as 'on tick' already runs again and again"},
    {"do", "write the loop as in: while score < 3 { }"},
    {"end endif wend next", "a block starts with { and ends with }"},
    {"rem", "a comment starts with //"},
    {"global pass", "leave this line out"},
    {"goto gosub", "put that code in a function, and call it"},
    {"wait sleep delay", "to wait, count ticks in a variable, and go on when it is high enough"},
    {"len", "write '.length' after the text or array"},
    {"round floor", "int(...) rounds a number down"},
    {"math", "write min, max, abs and random by themselves"},
    {"default", "the last choice of a 'match' is 'else'"},
});

std::string_view answer_for(std::span<const Habit> habits, std::string_view word) {
    const auto found = std::find_if(habits.begin(), habits.end(), [&](const Habit& one) { return one.lists(word); });
    return found != habits.end() ? found->answer : "";
}

}  // namespace

std::string_view advice_for_character(char32_t c) { return answer_for(foreign_characters, to_utf8(c)); }

std::string_view advice_for_token(std::string_view token) { return answer_for(foreign_tokens, token); }

std::string_view advice_for_slip(std::string_view wanted, std::string_view found) {
    for (const Slip& slip : slips) {
        if (slip.wanted == wanted && (slip.found.words.empty() || slip.found.lists(found))) return slip.found.answer;
    }
    return "";
}

std::string suggest(std::string_view word, std::span<const std::string> candidates) {
    for (const Habit& habit : foreign_words) {
        if (habit.lists(word) && std::count(candidates.begin(), candidates.end(), habit.answer) > 0) {
            return "; Pulo's word for that is '" + std::string(habit.answer) + "'";
        }
    }
    return did_you_mean(word, candidates);
}

std::string suggest_in_code(std::string_view word, std::span<const std::string> candidates) {
    const std::string_view advice = answer_for(foreign_statements, word);
    return advice.empty() ? suggest(word, candidates) : "; " + std::string(advice);
}

}  // namespace pulo::syntax
