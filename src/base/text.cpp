#include "base/text.hpp"

#include <utf8/unchecked.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

namespace pulo {
namespace {

constexpr char32_t replacement_character = 0xFFFD;
constexpr std::size_t longest_suggested_word = 80;
constexpr std::size_t most_edits = 3;

/// Letters added, dropped, changed or swapped with a neighbour. Once that is sure to pass `most`, any larger number.
std::size_t edit_distance(std::string_view from, std::string_view to, std::size_t most) {
    if (to.size() > from.size() + most || from.size() > to.size() + most) return most + 1;
    std::array<std::array<std::uint8_t, longest_suggested_word + most_edits + 1>, 3> rows{};
    std::iota(rows[0].begin(), rows[0].end(), std::uint8_t{0});
    for (std::size_t i = 1; i <= from.size(); ++i) {
        auto& row = rows[i % 3];
        const auto& last = rows[(i + 2) % 3];
        const auto& older = rows[(i + 1) % 3];
        std::uint8_t least = row[0] = static_cast<std::uint8_t>(i);
        for (std::size_t j = 1; j <= to.size(); ++j) {
            int edits = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
            if (swapped) edits = std::min(edits, older[j - 2] + 1);
            row[j] = static_cast<std::uint8_t>(edits);
            least = std::min(least, row[j]);
        }
        if (least > most) return least;
    }
    return rows[from.size() % 3][to.size()];
}

struct Accent {
    char32_t mark;
    std::u32string_view bare;
    std::u32string_view accented;
};

constexpr std::array<Accent, 7> accents = {{
    {0x300, U"AEIOUaeiou", U"ÀÈÌÒÙàèìòù"},
    {0x301, U"AEIOUYaeiouy", U"ÁÉÍÓÚÝáéíóúý"},
    {0x302, U"AEIOUaeiou", U"ÂÊÎÔÛâêîôû"},
    {0x303, U"ANOano", U"ÃÑÕãñõ"},
    {0x308, U"AEIOUaeiouy", U"ÄËÏÖÜäëïöüÿ"},
    {0x30A, U"Aa", U"Åå"},
    {0x327, U"Cc", U"Çç"},
}};

/// The one letter that a letter and a mark make, or 0.
char32_t with_accent(char32_t letter, char32_t mark) {
    for (const Accent& accent : accents) {
        const std::size_t at = accent.mark == mark ? accent.bare.find(letter) : std::u32string_view::npos;
        if (at != std::u32string_view::npos) return accent.accented[at];
    }
    return 0;
}

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }

/// Also the codes that end a line, or turn the direction of writing.
bool is_control(char32_t c) {
    constexpr auto stretches = std::to_array<std::pair<char32_t, char32_t>>(
        {{0, 0x1F}, {0x7F, 0x9F}, {0x61C, 0x61C}, {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069}});
    return std::any_of(stretches.begin(), stretches.end(), [c](auto it) { return c >= it.first && c <= it.second; });
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& c : lowered) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lowered;
}

std::string valid_utf8(std::string_view text) {
    std::string valid;
    utf8::unchecked::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
    return valid;
}

std::u32string code_points(std::string_view text) {
    const std::string valid = valid_utf8(text);
    std::u32string points;
    utf8::unchecked::utf8to32(valid.begin(), valid.end(), std::back_inserter(points));
    return points;
}

std::size_t count_characters(std::string_view text) {
    return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

std::string_view skip_characters(std::string_view text, std::size_t count) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (starts_character(text[at]) && count-- == 0) return text.substr(at);
    }
    return {};
}

std::string to_utf8(char32_t code_point) {
    std::string text;
    utf8::unchecked::append(code_point, std::back_inserter(text));
    return text;
}

std::string composed(std::string_view text) {
    constexpr char first_byte_of_marks = '\xCC';
    if (text.find(first_byte_of_marks) == std::string_view::npos) return std::string(text);
    std::string joined;
    char32_t last = 0;
    for (const char32_t c : code_points(text)) {
        const char32_t accented = with_accent(last, c);
        if (accented != 0) joined.pop_back();
        last = accented != 0 ? accented : c;
        joined += to_utf8(last);
    }
    return joined;
}

std::u32string folded(std::string_view name) {
    constexpr auto capitals = std::to_array<std::array<char32_t, 3>>(
        {{U'A', U'Z', U'a'}, {U'À', U'Þ', U'à'}, {U'Α', U'Ω', U'α'}, {U'Ѐ', U'Џ', U'ѐ'}, {U'А', U'Я', U'а'}});
    std::u32string letters = code_points(composed(name));
    for (char32_t& letter : letters) {
        for (const auto& [first, last, small] : capitals) {
            if (letter >= first && letter <= last) letter += small - first;
        }
    }
    return letters;
}

std::string printable(std::string_view text) {
    std::string shown;
    for (const char32_t c : code_points(text)) {
        shown += c == '\t' ? " " : to_utf8(is_control(c) ? replacement_character : c);
    }
    return shown;
}

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
    if (word.size() > longest_suggested_word) return "";
    const std::string lowered = lower_case(word);
    const std::string* best = nullptr;
    // Of two that are as close, the one that starts more like the word wins.
    std::pair<std::size_t, std::ptrdiff_t> best_score{std::min(word.size() / 3, most_edits), word.size() + 1};
    for (const std::string& candidate : candidates) {
        const std::pair score{
            edit_distance(lowered, lower_case(candidate), best_score.first),
            word.end() - std::mismatch(word.begin(), word.end(), candidate.begin(), candidate.end()).first};
        if (score >= best_score) continue;
        best = &candidate;
        best_score = score;
    }
    return best == nullptr ? "" : "; did you mean '" + *best + "'?";
}

}  // namespace pulo
