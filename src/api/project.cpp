#include "pulo/project.hpp"

#include "api/disk.hpp"
#include "api/messages.hpp"
#include "api/output.hpp"
#include "api/packers.hpp"
#include "api/pictures.hpp"
#include "api/workspace.hpp"
#include "assets/preview.hpp"
#include "base/embedded.hpp"
#include "base/text.hpp"

namespace pulo {
namespace {

std::optional<Picture> draw_in_look(api::Workspace& workspace, Look look) {
    const std::optional<assets::Art> art =
        assets::draw_preview(workspace.path, *workspace.files, workspace.sources, workspace.diagnostics);
    if (!art) return std::nullopt;
    return api::to_picture(api::image_in_look(*art, look, workspace.diagnostics));
}

}  // namespace

/// Everything in `examples/`, by paths such as "walker/game.pulo".
std::span<const EmbeddedFile> example_files();

std::vector<std::string> template_names() {
    std::vector<std::string> names;
    for (const EmbeddedFile& file : example_files()) {
        const std::string folder(file.path.substr(0, file.path.find('/')));
        if (file.path == fmt::format("{}/{}", folder, agd::main_file)) names.push_back(folder);
    }
    return names;
}

Outcome<Done> create_project(const std::string& folder, const std::string& template_name) {
    const std::string prefix = template_name + "/";
    std::map<std::string, std::string> files;
    for (const EmbeddedFile& file : example_files()) {
        if (file.path.starts_with(prefix)) files.emplace(file.path.substr(prefix.size()), file.contents);
    }
    if (!files.contains(std::string(agd::main_file))) {
        return api::refuse("there is no example called '{}'{}", template_name,
                           did_you_mean(template_name, template_names()));
    }
    return api::write_new_files(folder, files);
}

Outcome<Done> import_project(const Source& source, const std::string& folder) {
    api::Workspace workspace(source);
    const Outcome<agd::Project> project = workspace.outcome(workspace.import_game());
    if (!project) return api::Refusal{project.messages};
    Outcome<Done> written = api::write_new_files(folder, project->files.contents);
    written.messages.insert(0, project.messages);
    return written;
}

std::string file_meant_by(const std::string& path) { return api::to_text(api::in_any_case(api::to_path(path))); }

std::optional<std::string> game_around(const std::string& path) {
    std::optional<std::string> lone_file;
    for (auto folder = api::real_place(api::to_path(path).parent_path()); folder.has_relative_path();
         folder = folder.parent_path()) {
        for (const std::string& name : api::names_in(folder)) {
            if (lower_case(name) == agd::main_file) return api::to_text(folder / api::to_path(name));
            if (!lone_file && extension_of(name) == ".pulo") lone_file = api::to_text(folder / api::to_path(name));
        }
    }
    return lone_file;
}

Outcome<Picture> preview(const Source& source, Look look) {
    api::Workspace workspace(source, api::Workspace::Subject::asset);
    return workspace.outcome(draw_in_look(workspace, look));
}

Outcome<PngFile> preview_png(const Source& source, Look look) {
    api::Workspace workspace(source, api::Workspace::Subject::asset);
    std::optional<PngFile> file;
    if (look == Look::full) {
        auto written =
            assets::write_preview(workspace.path, *workspace.files, workspace.sources, workspace.diagnostics);
        if (written) file = {written->width, written->height, std::move(written->png)};
    } else if (const std::optional<Picture> picture = draw_in_look(workspace, look)) {
        file = {picture->width, picture->height, encode_png(*picture)};
    }
    return workspace.outcome(std::move(file));
}

}  // namespace pulo
