#include "docs/page.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "base/bytes.hpp"
#include "support/scratch.hpp"

namespace pulo::docs {
namespace {

constexpr std::string_view fence = "```";

std::string anchor_of(std::string_view heading) {
    std::string anchor;
    for (const std::uint8_t letter : as_bytes(heading.substr(heading.find(' ') + 1))) {
        if (letter == ' ' || letter == '-') anchor += '-';
        if (std::isalnum(letter) != 0 || letter == '_') anchor += static_cast<char>(std::tolower(letter));
    }
    return anchor;
}

}  // namespace

Page::Page(std::filesystem::path file) : path(std::move(file)) {
    std::istringstream lines(support::read_file(path));
    bool in_block = false;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(fence)) {
            in_block = !in_block;
            if (in_block) blocks.push_back({.kind = line.substr(fence.size())});
            continue;
        }
        (in_block ? blocks.back().code : prose) += line + "\n";
        if (!in_block && line.starts_with('#')) anchors.insert(anchor_of(line));
    }
}

std::string Page::joined(std::string_view kind) const {
    std::string code;
    for (const Block& block : blocks) {
        if (block.kind == kind) code += block.code;
    }
    return code;
}

std::vector<std::filesystem::path> all_pages() {
    std::vector<std::filesystem::path> found{"README.md", "CHANGELOG.md"};
    for (const auto& entry : std::filesystem::recursive_directory_iterator("docs")) {
        if (entry.path().extension() == ".md") found.push_back(entry.path());
    }
    std::sort(found.begin(), found.end());
    return found;
}

std::vector<std::string> between(const std::string& text, const std::string& open, const std::string& close) {
    std::vector<std::string> found;
    for (std::size_t at = 0; (at = text.find(open, at)) != std::string::npos;) {
        const std::size_t end = text.find(close, at += open.size());
        found.push_back(text.substr(at, end - at));
        if (end == std::string::npos) break;
        at = end + close.size();
    }
    return found;
}

}  // namespace pulo::docs
