#include "api/output.hpp"

#include <cerrno>
#include <cstdio>
#include <random>

#include "api/disk.hpp"
#include "api/messages.hpp"

namespace pulo {
namespace api {
namespace {

namespace fs = std::filesystem;

/// Files and folders that this command made. Unless they are kept, they go again, the newest first.
class Scaffold {
public:
    Scaffold() = default;
    Scaffold(const Scaffold&) = delete;
    Scaffold& operator=(const Scaffold&) = delete;
    ~Scaffold() {
        std::error_code ignored;
        for (; !made_.empty(); made_.pop_back()) fs::remove(made_.back(), ignored);
    }

    Result<void> make_folders(const fs::path& folder) {
        std::error_code error;
        if (folder.empty() || fs::is_directory(folder, error)) return {};
        if (fs::exists(folder, error)) return failure("'" + to_text(folder) + "' is not a folder");
        if (Result<void> made = make_folders(folder.parent_path()); !made) return made;
        if (fs::create_directory(folder, error)) made_.push_back(folder);
        if (error) return failure(describe_system_error(error.value()));
        return {};
    }

    /// Fails rather than replace anything.
    Result<void> make_file(const fs::path& path, std::string_view contents) {
        if (Result<void> made = make_folders(path.parent_path()); !made) return made;
        std::FILE* file = std::fopen(path.string().c_str(), "wbx");
        if (file != nullptr) made_.push_back(path);
        return fill_and_close(file, contents);
    }

    void keep() { made_.clear(); }

    static Result<void> fill_and_close(std::FILE* file, std::string_view contents) {
        if (file == nullptr) return failure(describe_system_error(errno));
        int error = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() ? 0 : errno;
        if (std::fclose(file) != 0 && error == 0) error = errno;
        if (error != 0) return failure(describe_system_error(error));
        return {};
    }

private:
    std::vector<fs::path> made_;
};

struct Replacement {
    fs::path draft;
    fs::path target;
};

/// Writes the file beside its place. A device or a pipe cannot be replaced, and is written at once.
Result<void> write_draft(const OutputFile& file, Scaffold& scaffold, std::vector<Replacement>& replacements) {
    std::error_code error;
    fs::path target = to_path(file.path);
    const fs::file_status old = fs::status(target, error);
    if (fs::is_directory(old) || !target.has_filename()) return failure("it is a folder; give the name of a file");
    if (fs::is_other(old)) return Scaffold::fill_and_close(std::fopen(target.string().c_str(), "wb"), file.contents);
    if (fs::exists(old)) target = fs::canonical(target, error);

    const fs::path draft = target.parent_path() / fmt::format(".pulo-{:08x}.tmp", std::random_device()());
    if (Result<void> made = scaffold.make_file(draft, file.contents); !made) return made;
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    replacements.push_back({draft, target});
    return {};
}

Refusal cannot_write(const std::string& path, const std::string& reason) {
    return refuse("cannot write '{}': {}", path, reason);
}

}  // namespace

Outcome<Done> write_new_files(const std::string& folder, const std::map<std::string, std::string>& files) {
    for (const auto& [name, contents] : files) {
        const fs::path path = in_any_case(to_path(folder) / to_path(name));
        std::error_code error;
        if (fs::exists(fs::symlink_status(path, error))) {
            return refuse("'{}' already exists, so nothing was written; choose a new folder", to_text(path));
        }
    }
    Scaffold scaffold;
    for (const auto& [name, contents] : files) {
        const fs::path path = to_path(folder) / to_path(name);
        if (Result<void> made = scaffold.make_file(path, contents); !made)
            return cannot_write(to_text(path), made.error());
    }
    scaffold.keep();
    return {Done()};
}

}  // namespace api

Outcome<Done> write_files(const std::vector<OutputFile>& files) {
    api::Scaffold scaffold;
    std::vector<api::Replacement> replacements;
    for (const OutputFile& file : files) {
        const Result<void> written = api::write_draft(file, scaffold, replacements);
        if (!written) return api::cannot_write(file.path, written.error());
    }
    for (const auto& [draft, target] : replacements) {
        std::error_code error;
        std::filesystem::rename(draft, target, error);
        if (error) return api::cannot_write(api::to_text(target), api::describe_system_error(error.value()));
    }
    scaffold.keep();
    return {Done()};
}

}  // namespace pulo
