// Reading from the disk. With output.cpp, this is all of Pulo that touches real files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace pulo::api {

inline constexpr std::size_t largest_file = std::size_t{64} << 20;

std::filesystem::path to_path(std::string_view utf8);
std::string to_text(const std::filesystem::path& path);

/// The names in a folder, in order, so that nothing depends on how the disk stores them.
std::vector<std::string> names_in(const std::filesystem::path& folder);

/// The path itself, unless nothing is there and its folder has the same name in another case.
std::filesystem::path in_any_case(const std::filesystem::path& path);

/// Where a path really leads, through every symbolic link. Empty if that cannot be told.
std::filesystem::path real_place(const std::filesystem::path& path);

/// What the system says of an `errno`, to follow a colon in a message.
std::string describe_system_error(int number);

/// Reads any file that the user names, pipes included.
Result<std::string> read_whole_file(const std::filesystem::path& path, std::size_t largest = largest_file);

/// A game's folder. It reads only ordinary files that really lie in the places that are allowed.
class DiskFiles : public Files {
public:
    using Listener = std::function<void(const std::string& path)>;

    DiskFiles(std::filesystem::path folder, Listener on_read);

    /// Allows a file, or a folder and all that is below it.
    void allow(const std::filesystem::path& place);

    Result<std::string> read(const std::string& path) override;
    std::vector<std::string> list(const std::string& folder) override;
    std::string display_name(const std::string& path) const override;

private:
    bool is_allowed(const std::filesystem::path& place) const;
    std::filesystem::path find_in_any_case(const std::filesystem::path& path) const;

    std::filesystem::path folder_;
    Listener on_read_;
    std::vector<std::filesystem::path> allowed_;
};

}  // namespace pulo::api
