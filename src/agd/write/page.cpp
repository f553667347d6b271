#include "agd/write/page.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "base/table.hpp"
#include "base/text.hpp"

namespace pulo::agd {

void Page::line(std::string_view text, std::string_view comment) {
    constexpr std::size_t indent = 4;
    if (std::exchange(wants_gap_, false)) {
        text_ += '\n';
        origins_.push_back(origin_);
    }
    text_.append(depth_ * indent, ' ').append(text);
    if (!comment.empty()) text_.append("  //").append(comment);
    text_ += '\n';
    origins_.push_back(origin_);
}

void Page::open(std::string_view text, std::string_view comment) {
    line(std::string(text) + " {", comment);
    ++depth_;
}

void Page::reopen(std::string_view text, std::string_view comment) {
    --depth_;
    open("} " + std::string(text), comment);
}

void Page::close() {
    --depth_;
    line("}");
}

void Page::long_text(std::string_view setting, const std::vector<std::string>& rows) {
    line(std::string(setting) + R"( """)");
    ++depth_;
    for (const std::string& row : rows) line(row);
    line(R"(""")");
    --depth_;
}

void Page::comments(const Comments& all) {
    for (const Comment& comment : all) line("//" + comment.text);
}

void Page::gap() { wants_gap_ = !empty(); }

std::string quoted_text(std::string_view text) {
    std::string result = "\"";
    for (const char32_t character : code_points(text)) {
        switch (character) {
            case '\n': result += "\\n"; break;
            case '\r': result += "\\r"; break;
            case '\x7F': result += "\\x7F"; break;
            case '"': result += "\\\""; break;
            case '\\': result += "\\\\"; break;
            case U'\uFFFD': result += '?'; break;  // Pulo takes that for a file that is not in UTF-8
            default: result += to_utf8(character);
        }
    }
    return result + '"';
}

std::string_view ink_name(int ink) {
    static constexpr std::array<std::string_view, 8> names{"black", "blue", "red",    "magenta",
                                                           "green", "cyan", "yellow", "white"};
    return names.at(index(ink));
}

std::string colour_name(int colour) {
    const int paper = colour >> 3 & 7;
    return fmt::format("{}{}{}{}{}", (colour & 128) != 0 ? "flashing + " : "", (colour & 64) != 0 ? "bright + " : "",
                       ink_name(colour & 7), paper != 0 ? " + on_" : "", paper != 0 ? ink_name(paper) : "");
}

std::string sprite_type_name(int type) {
    if (type > last_sprite_type) return std::to_string(type);
    return type == 0 ? "player" : fmt::format("type_{}", type);
}

void write_list(Page& page, std::string_view name, const std::vector<int>& numbers) {
    constexpr std::size_t longest_line = 104;
    std::string row = std::string(name) + " [";
    const std::size_t margin = row.size();
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        if (at > 0) row += ',';
        if (row.size() > longest_line) {
            page.line(std::exchange(row, std::string(margin, ' ')));
        } else if (at > 0) {
            row += ' ';
        }
        row += std::to_string(numbers[at]);
    }
    page.line(row + ']');
}

}  // namespace pulo::agd
