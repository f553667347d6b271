#pragma once

#include <map>
#include <string>
#include <tl/expected.hpp>
#include <vector>

namespace pulo {

/// A value, or the reason why there is none, in words for the user.
template <class T>
using Result = tl::expected<T, std::string>;

inline tl::unexpected<std::string> failure(std::string reason) { return tl::make_unexpected(std::move(reason)); }

/// The reason why a file that does not exist cannot be read.
inline constexpr std::string_view no_such_file = "there is no such file";

/// The only way in which Pulo reads a game. Paths are UTF-8, use `/`, and start from the game's folder.
class Files {
public:
    virtual ~Files() = default;

    /// The file's bytes. A reason reads well after "cannot read 'cat.png': ".
    virtual Result<std::string> read(const std::string& path) = 0;

    /// The paths of the files in a folder ("" is the game's own), for "did you mean".
    virtual std::vector<std::string> list(const std::string& folder) = 0;

    /// The path as a message should show it.
    virtual std::string display_name(const std::string& path) const { return path; }
};

/// Files held in memory: an imported game, or a test's.
class MemoryFiles : public Files {
public:
    MemoryFiles() = default;
    explicit MemoryFiles(std::map<std::string, std::string> files) : contents(std::move(files)) {}

    Result<std::string> read(const std::string& path) override;
    std::vector<std::string> list(const std::string& folder) override;

    std::map<std::string, std::string> contents;
};

/// "art" for "art/cat.png", and "" for "cat.png".
std::string folder_of(const std::string& path);

/// Where `path` leads when it is written in the file `from`, with every "." and inner ".." resolved.
std::string resolve_path(const std::string& from, const std::string& path);

/// ".png" for "CAT.PNG".
std::string extension_of(const std::string& path);

/// Why `path` could not be read, with the file that the user may have meant.
std::string explain_unreadable(Files& files, const std::string& path, const std::string& reason);

}  // namespace pulo
