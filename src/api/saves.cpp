#include "pulo/saves.hpp"

#include <algorithm>
#include <cctype>

#include "api/disk.hpp"
#include "api/messages.hpp"
#include "api/workspace.hpp"
#include "base/text.hpp"
#include "pulo/project.hpp"
#include "runtime/saved.hpp"

namespace pulo {
namespace {

constexpr std::size_t longest_save_name = 40;

std::filesystem::path unused_name_for_damaged(const std::string& path) {
    std::error_code error;
    for (int number = 1;; ++number) {
        std::filesystem::path name = api::to_path(fmt::format("{}.damaged-{}", path, number));
        if (!std::filesystem::exists(name, error)) return name;
    }
}

}  // namespace

SaveFile::SaveFile(const std::string& saves_folder, const std::string& game_path) {
    const std::filesystem::path game = api::identity_of(game_path);
    std::string name = api::to_text(game.stem()).substr(0, longest_save_name);
    std::replace_if(
        name.begin(), name.end(), [](unsigned char c) { return c > 'z' || std::isalnum(c) == 0; }, '_');
    name += fmt::format("-{:08x}.save", runtime::stable_hash(api::to_text(game)));
    path_ = api::to_text(api::to_path(saves_folder) / name);
}

Outcome<std::string> SaveFile::load() const {
    std::error_code error;
    const std::filesystem::path path = api::to_path(path_);
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory) return {""};
    if (!error && size <= api::largest_file) {
        Result<std::string> text = api::read_whole_file(path);
        if (!text) return api::refuse("cannot read the save '{}': {}", path_, text.error());
        if (runtime::parse_saved(*text)) return {std::move(*text)};
    }
    const std::filesystem::path aside = unused_name_for_damaged(path_);
    std::filesystem::rename(path, aside, error);
    if (error) {
        return api::refuse("the save '{}' is damaged, and cannot be set aside: {}", path_,
                           api::describe_system_error(error.value()));
    }
    return {"",
            api::plain_message(Severity::warning, "the game's save is damaged, or from a newer Pulo; it is kept as '" +
                                                      api::to_text(aside) + "'")};
}

Outcome<Done> SaveFile::store(const std::string& saved) const {
    const Outcome<std::string> older = load();
    if (!older) return api::Refusal{older.messages};
    const std::string text = runtime::updated_save(*older, saved);
    Outcome<Done> written = text.empty() ? Outcome<Done>{Done()} : write_files({{path_, text}});
    written.messages.insert(0, older.messages);
    return written;
}

}  // namespace pulo
