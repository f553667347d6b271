#include "player/text_layout.hpp"

#include <algorithm>

namespace pulo::player {
namespace {

std::vector<std::string> split_lines(std::string_view text) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        lines.emplace_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
    }
    return lines;
}

bool is_caret_line(const std::string& line) {
    return line.ends_with('^') && line.find_first_not_of(' ') == line.size() - 1;
}

void add_wrapped(std::string_view line, std::size_t columns, std::vector<std::string>& lines) {
    while (line.size() > columns) {
        const std::size_t space = line.rfind(' ', columns);
        const bool between_words = space != std::string_view::npos && space > 0;
        lines.emplace_back(line.substr(0, between_words ? space : columns));
        line.remove_prefix(between_words ? space + 1 : columns);
    }
    lines.emplace_back(line);
}

void add_quotation(const std::string& quoted, std::size_t caret, std::size_t columns, std::vector<std::string>& lines) {
    std::size_t first = std::min({quoted.find_first_not_of(' '), caret, quoted.size()});
    if (caret - first >= columns * 3 / 4) first = std::min(caret - columns / 2, quoted.size());
    lines.push_back(quoted.substr(first, columns));
    lines.push_back(std::string(std::min(caret - first, columns - 1), ' ') + '^');
}

}  // namespace

std::string to_latin1(std::string_view utf8) {
    std::string latin1;
    for (std::size_t at = 0; at < utf8.size(); ++at) {
        const auto byte = static_cast<unsigned char>(utf8[at]);
        if (byte < 0x80) {
            latin1 += utf8[at];
        } else if ((byte == 0xC2 || byte == 0xC3) && at + 1 < utf8.size()) {
            latin1 += static_cast<char>(byte << 6 | (utf8[at + 1] & 0x3F));
        } else if (byte >= 0xC0) {
            latin1 += '?';
        }
    }
    return latin1;
}

std::vector<std::string> wrap(std::string_view utf8, std::size_t columns) {
    columns = std::max<std::size_t>(columns, 1);
    const std::vector<std::string> given = split_lines(to_latin1(utf8));
    std::vector<std::string> lines;
    for (std::size_t at = 0; at < given.size(); ++at) {
        if (at + 1 < given.size() && is_caret_line(given[at + 1])) {
            add_quotation(given[at], given[at + 1].size() - 1, columns, lines);
            ++at;
        } else {
            add_wrapped(given[at], columns, lines);
        }
    }
    return lines;
}

}  // namespace pulo::player
