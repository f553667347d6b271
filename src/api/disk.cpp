#include "api/disk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "base/text.hpp"

namespace pulo::api {

namespace fs = std::filesystem;

std::vector<std::string> names_in(const fs::path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(folder / ".", error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        names.push_back(to_text(entry->path().filename()));
    }
    std::sort(names.begin(), names.end());
    return names;
}

// Games made on Windows name their files in whatever case they like, and macOS may keep accents apart from letters.
fs::path in_any_case(const fs::path& path) {
    std::error_code error;
    if (fs::exists(path, error)) return path;
    const std::u32string wanted = folded(to_text(path.filename()));
    for (const std::string& name : names_in(path.parent_path())) {
        if (folded(name) == wanted) return path.parent_path() / to_path(name);
    }
    return path;
}

fs::path real_place(const fs::path& path) {
    std::error_code error;
    return fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
}

fs::path to_path(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

std::string to_text(const fs::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::string describe_system_error(int number) {
    if (number == ENOENT) return std::string(no_such_file);
    if (number == ENOSPC) return "the disk is full (no space left on device)";
    return lower_case(std::generic_category().message(number));
}

Result<std::string> read_whole_file(const fs::path& path, std::size_t largest) {
    const auto close = [](std::FILE* file) { std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.string().c_str(), "rb"), close);
    if (!file) return failure(describe_system_error(errno));

    std::string contents;
    for (std::size_t wanted = 1 << 14; std::feof(file.get()) == 0; wanted = std::min(2 * wanted, largest_file / 16)) {
        const std::size_t size = contents.size();
        contents.resize(size + wanted);
        contents.resize(size + std::fread(contents.data() + size, 1, wanted, file.get()));
        if (std::ferror(file.get()) != 0) return failure(describe_system_error(errno));
        if (contents.size() > largest) {
            return failure(fmt::format("it is larger than {} MB, which is the limit", largest >> 20));
        }
    }
    return contents;
}

DiskFiles::DiskFiles(fs::path folder, Listener on_read) : folder_(std::move(folder)), on_read_(std::move(on_read)) {
    allow(folder_);
}

void DiskFiles::allow(const fs::path& place) {
    const fs::path real = real_place(place);
    if (!real.empty()) allowed_.push_back(real.has_filename() ? real : real.parent_path());
}

bool DiskFiles::is_allowed(const fs::path& place) const {
    const fs::path real = real_place(place);
    return std::any_of(allowed_.begin(), allowed_.end(), [&](const fs::path& allowed) {
        return std::mismatch(allowed.begin(), allowed.end(), real.begin(), real.end()).first == allowed.end();
    });
}

fs::path DiskFiles::find_in_any_case(const fs::path& path) const {
    std::error_code error;
    if (fs::exists(folder_ / path, error)) return folder_ / path;
    fs::path found = folder_;
    for (const fs::path& part : path) found = is_allowed(found) ? in_any_case(found / part) : found / part;
    return found;
}

Result<std::string> DiskFiles::read(const std::string& path) {
    if (path.find('\0') != std::string::npos) return failure(describe_system_error(ENOENT));
    const fs::path place = find_in_any_case(to_path(path));
    if (real_place(place).empty()) return failure("its path cannot be followed");
    if (!is_allowed(place)) {
        return failure("it is outside the game's folder; copy it in, or permit its folder with --allow FOLDER");
    }
    if (on_read_) on_read_(to_text(place));
    std::error_code error;
    const fs::file_status status = fs::status(place, error);
    if (error) return failure(describe_system_error(error.value()));
    if (!fs::is_regular_file(status)) return failure(fs::is_directory(status) ? "it is a folder" : "it is not a file");
    return read_whole_file(place);
}

std::vector<std::string> DiskFiles::list(const std::string& folder) {
    const fs::path place = find_in_any_case(to_path(folder));
    if (!is_allowed(place)) return {};
    std::vector<std::string> paths = names_in(place);
    for (std::string& path : paths) path = to_text(to_path(folder) / to_path(path));
    return paths;
}

std::string DiskFiles::display_name(const std::string& path) const { return to_text(folder_ / to_path(path)); }

}  // namespace pulo::api
