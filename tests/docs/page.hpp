// The manual's pages, as far as a test needs to understand Markdown.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pulo::docs {

/// Text between two lines of three backticks.
struct Block {
    std::string kind;  ///< what follows the opening backticks, such as "sh slow"
    std::string code;
};

struct Page {
    explicit Page(std::filesystem::path file);

    /// The code of all blocks of one kind.
    std::string joined(std::string_view kind) const;

    std::filesystem::path path;
    std::vector<Block> blocks;
    std::string prose;
    std::set<std::string> anchors;  ///< of its headings, as GitHub spells them
};

std::vector<std::filesystem::path> all_pages();

/// Every stretch of the text between two markers.
std::vector<std::string> between(const std::string& text, const std::string& open, const std::string& close);

}  // namespace pulo::docs
