#include "api/workspace.hpp"

#include "api/disk.hpp"
#include "base/text.hpp"
#include "pulo/project.hpp"

namespace pulo::api {
namespace {

namespace fs = std::filesystem;

const std::string game_file(agd::main_file);

bool is_game_file(const std::string& path) { return extension_of(path) == ".pulo" || agd::is_mpagd_game(path); }

/// A picture or map that is part of a game is held to that game's folder. One that stands alone is not a game, and
/// may use tilesets from anywhere.
fs::path reach_of_asset(const std::string& asset) {
    const std::optional<std::string> game = game_around(asset);
    return game ? to_path(*game).parent_path() : real_place(to_path(asset)).root_path();
}

/// Whoever names a link to a game means that game. A link to anything else may have come with a download.
bool leads_to_its_own_kind(const fs::path& named) {
    return extension_of(to_text(real_place(named))) == extension_of(to_text(named));
}

}  // namespace

fs::path identity_of(const std::string& game_path) {
    std::error_code error;
    const fs::path real = fs::canonical(to_path(game_path), error);
    if (error) return to_path(game_path);
    return lower_case(to_text(real.filename())) == game_file ? real.parent_path() : real;
}

Workspace::Workspace(const Source& source, Subject subject) : switches_{source.adventure, source.atom_directions} {
    const fs::path named = to_path(source.path);
    if (!source.files.empty()) {
        files = std::make_unique<MemoryFiles>(source.files);
        path = source.path.empty() ? game_file : source.path;
        name = to_text(to_path(path).stem());
        return;
    }
    std::error_code error;
    named_folder_ = subject == Subject::game && fs::is_directory(named, error);
    path = named_folder_ ? game_file : to_text(named.filename());
    const fs::path identity = identity_of(source.path);
    name = to_text(fs::is_directory(identity, error) ? identity.filename() : identity.stem());

    auto disk = std::make_unique<DiskFiles>(named_folder_ ? named : named.parent_path(), source.on_read);
    if (leads_to_its_own_kind(named)) disk->allow(named);
    if (subject == Subject::asset) disk->allow(reach_of_asset(source.path));
    for (const std::string& folder : source.allowed_folders) disk->allow(to_path(folder));
    files = std::move(disk);
}

std::optional<std::string> Workspace::read_first_file() {
    Result<std::string> text = files->read(path);
    if (text && is_game_file(path)) return std::move(*text);

    std::vector<std::string> others = files->list(folder_of(path));
    std::erase(others, path);
    std::string hint = did_you_mean(path, others);
    if (text || hint.empty()) hint = "; a game is a folder with game.pulo in it, or a .pulo, .agd or .apj file";
    for (const std::string& other : others) {
        if (named_folder_ && is_game_file(other) && (text || text.error() == no_such_file))
            hint = fmt::format("; did you mean '{}'?", files->display_name(other));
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
