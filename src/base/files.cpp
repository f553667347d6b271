#include "base/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"

namespace pulo {

Result<std::string> MemoryFiles::read(const std::string& path) {
    const auto found = contents.find(path);
    if (found == contents.end()) return failure(std::string(no_such_file));
    return found->second;
}

std::vector<std::string> MemoryFiles::list(const std::string& folder) {
    std::vector<std::string> paths;
    for (const auto& file : contents) {
        if (folder_of(file.first) == folder) paths.push_back(file.first);
    }
    return paths;
}

std::string folder_of(const std::string& path) { return std::filesystem::path(path).parent_path().generic_string(); }

std::string resolve_path(const std::string& from, const std::string& path) {
    std::string forward = path;
    std::replace(forward.begin(), forward.end(), '\\', '/');
    return (std::filesystem::path(from).parent_path() / forward).lexically_normal().generic_string();
}

std::string extension_of(const std::string& path) {
    return lower_case(std::filesystem::path(path).extension().string());
}

std::string explain_unreadable(Files& files, const std::string& path, const std::string& reason) {
    if (path.find_first_of("\t\n\r") != std::string::npos) {
        return fmt::format(R"(cannot read '{}': write / in a path, since \t, \n and \r each mean something else)",
                           path);
    }
    std::vector<std::string> others = files.list(folder_of(path));
    std::erase(others, path);
    // The extension is often left out, as Windows hides it.
    const auto longer = std::find_if(others.begin(), others.end(),
                                     [&](const std::string& other) { return other.starts_with(path + "."); });
    const std::string guess = longer != others.end() ? did_you_mean(*longer, {longer, 1}) : did_you_mean(path, others);
    return fmt::format("cannot read '{}': {}{}", path, reason, guess);
}

}  // namespace pulo
