#include "api/compile.hpp"

#include "api/packers.hpp"
#include "opt/optimise.hpp"

namespace pulo::api {

std::optional<Compilation> compile_for(Target target, Workspace& workspace, const GameOptions& options,
                                       SettingValues overruled) {
    const std::optional<FileId> main = workspace.open_game();
    if (!main) return std::nullopt;

    std::string title = workspace.name;
    front::Options wanted{.target = target, .settings = std::move(overruled), .conditions = options.conditions};
    wanted.packer = [&](const front::Catalogue& catalogue) {
        const auto setting = catalogue.settings.find("title");
        if (setting != catalogue.settings.end() && setting->second.given) title = setting->second.text;
        return pack_assets(catalogue, target, options.look, workspace);
    };
    if (options.seed) wanted.settings["seed"] = *options.seed;
    if (options.unattended) wanted.settings["unattended"] = 1;
    if (options.traced) wanted.settings["traced"] = 1;

    std::optional<front::Compiled> compiled =
        front::compile(*main, wanted, *workspace.files, workspace.sources, workspace.diagnostics);
    if (!compiled) return std::nullopt;
    opt::optimise(compiled->module, target);
    return Compilation{std::move(*compiled), *main, std::move(title)};
}

}  // namespace pulo::api
