// Files for tests: reading one, and a folder that is removed when the test ends.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>

namespace pulo::support {

/// Empty if there is no such file.
inline std::string read_file(const std::filesystem::path& path) {
    std::ostringstream contents;
    contents << std::ifstream(path, std::ios::binary).rdbuf();
    return contents.str();
}

class Scratch {
public:
    Scratch() : folder_((std::filesystem::temp_directory_path() / "pulo-XXXXXX").string()) {
        if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }

    const std::string& folder() const { return folder_; }
    std::string path(const std::string& name) const { return folder_ + "/" + name; }
    bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }

    /// Gives its path.
    std::string write(const std::string& name, std::string_view contents) const {
        std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
        std::ofstream(path(name), std::ios::binary) << contents;
        return path(name);
    }

    std::string read(const std::string& name) const { return read_file(path(name)); }

    std::set<std::string> list(const std::string& name = "") const {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(path(name))) names.insert(entry.path().filename());
        return names;
    }

private:
    std::string folder_;
};

/// With the first `from` in it changed.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    if (text.find(from) == std::string::npos) throw std::runtime_error("there is no " + std::string(from));
    return text.replace(text.find(from), from.size(), to);
}

}  // namespace pulo::support
