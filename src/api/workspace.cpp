#include "api/workspace.hpp"

#include "api/disk.hpp"
#include "base/text.hpp"

namespace pulo::api {
namespace {

const std::string game_file(agd::main_file);

/// A picture or map that is part of a game is held to that game's folder. One that stands alone is not a game, and
/// may use tilesets from anywhere.
std::filesystem::path reach_of_asset(const std::filesystem::path& asset) {
    std::error_code error;
    std::filesystem::path folder = std::filesystem::absolute(asset, error).lexically_normal().parent_path();
    while (folder.has_relative_path() && !std::filesystem::exists(folder / game_file, error)) {
        folder = folder.parent_path();
    }
    return folder;
}

}  // namespace

std::filesystem::path identity_of(const std::string& game_path) {
    std::error_code error;
    const std::filesystem::path real = std::filesystem::canonical(to_path(game_path), error);
    if (error) return to_path(game_path);
    return lower_case(to_text(real.filename())) == game_file ? real.parent_path() : real;
}

Workspace::Workspace(const Source& source, Subject subject) : switches_{source.adventure, source.atom_directions} {
    const std::filesystem::path named = to_path(source.path);
    if (!source.files.empty()) {
        files = std::make_unique<MemoryFiles>(source.files);
        path = source.path.empty() ? game_file : source.path;
        name = to_text(to_path(path).stem());
        return;
    }
    std::error_code error;
    named_folder_ = subject == Subject::game && std::filesystem::is_directory(named, error);
    path = named_folder_ ? game_file : to_text(named.filename());
    name = to_text(identity_of(source.path).stem());

    auto disk = std::make_unique<DiskFiles>(named_folder_ ? named : named.parent_path(), source.on_read);
    disk->allow(named);
    if (subject == Subject::asset) disk->allow(reach_of_asset(named));
    for (const std::string& folder : source.allowed_folders) disk->allow(to_path(folder));
    files = std::move(disk);
}

std::optional<std::string> Workspace::read_first_file() {
    Result<std::string> text = files->read(path);
    const bool is_game = extension_of(path) == ".pulo" || agd::is_mpagd_game(path);
    if (text && is_game) return std::move(*text);

    std::vector<std::string> others = files->list(folder_of(path));
    std::erase(others, path);
    std::string hint = did_you_mean(path, others);
    if (text || hint.empty()) hint = "; a game is a folder with game.pulo in it, or a .pulo, .agd or .apj file";
    for (const std::string& other : others) {
        if (named_folder_ && (extension_of(other) == ".pulo" || agd::is_mpagd_game(other))) {
            hint = fmt::format("; did you mean '{}'?", files->display_name(other));
        }
    }
    if (text) diagnostics.error({}, "'{}' is not a game{}", files->display_name(path), hint);
    if (!text) diagnostics.error({}, "cannot read '{}': {}{}", files->display_name(path), text.error(), hint);
    return std::nullopt;
}

std::optional<agd::Project> Workspace::import_game() {
    if (!read_first_file()) return std::nullopt;
    if (agd::is_mpagd_game(path)) return agd::import_game(path, switches_, *files, sources, diagnostics);
    diagnostics.error({}, "'{}' is a Pulo game already; import an .agd or .apj file", files->display_name(path));
    return std::nullopt;
}

std::optional<FileId> Workspace::open_game() {
    if (!agd::is_mpagd_game(path)) {
        std::optional<std::string> text = read_first_file();
        if (!text) return std::nullopt;
        return sources.add({path, files->display_name(path), std::move(*text)});
    }
    std::optional<agd::Project> project = import_game();
    if (!project) return std::nullopt;
    const FileId main = sources.add({game_file, files->display_name(path) + " (as Pulo)",
                                     project->files.contents[game_file], std::move(project->origins)});
    files = std::make_unique<MemoryFiles>(std::move(project->files));
    return main;
}

}  // namespace pulo::api
