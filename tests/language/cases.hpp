#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "support/scratch.hpp"

namespace pulo {

/// A Pulo file that holds its own expectations.
struct Case {
    std::string name;
    std::string source;

    /// The line number and the rest of each line that has this marker.
    std::vector<std::pair<int, std::string>> comments(const std::string& marker) const {
        std::vector<std::pair<int, std::string>> found;
        std::istringstream lines(source);
        int number = 1;
        for (std::string line; std::getline(lines, line); ++number) {
            const std::size_t at = line.find(marker);
            if (at != std::string::npos) found.emplace_back(number, line.substr(at + marker.size()));
        }
        return found;
    }

    friend std::ostream& operator<<(std::ostream& out, const Case& one) { return out << one.name; }
};

inline std::vector<Case> cases_in(const std::string& folder) {
    std::vector<Case> cases;
    for (const auto& entry : std::filesystem::directory_iterator("tests/language/" + folder)) {
        cases.push_back({entry.path().stem().string(), support::read_file(entry.path())});
    }
    std::sort(cases.begin(), cases.end(), [](const Case& a, const Case& b) { return a.name < b.name; });
    return cases;
}

inline std::string name_of_case(const testing::TestParamInfo<Case>& info) { return info.param.name; }

}  // namespace pulo
