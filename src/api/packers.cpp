#include "api/packers.hpp"

#include "agd/packer.hpp"
#include "assets/scene_packer.hpp"
#include "assets/sound/packer.hpp"
#include "targets/gb/look.hpp"
#include "targets/gb/scene_packer.hpp"
#include "targets/host/scene_packer.hpp"
#include "targets/zx/look.hpp"
#include "targets/zx/scene_packer.hpp"

namespace pulo::api {
namespace {

std::string pack_pixels(const assets::SceneArt& art, Target target, Look look, Diagnostics& diagnostics) {
    if (target == Target::zx) return targets::zx::pack_scene(art, diagnostics);
    if (target == Target::gb) return targets::gb::pack_scene(art, diagnostics);
    if (look == Look::gb) return targets::host::pack_scene(targets::gb::as_shown(art, diagnostics));
    if (look == Look::zx) return targets::host::pack_scene(targets::zx::as_shown(art, diagnostics));
    return targets::host::pack_scene(art);
}

}  // namespace

front::Packed pack_assets(const front::Catalogue& catalogue, Target target, Look look, Workspace& workspace) {
    Diagnostics& diagnostics = workspace.diagnostics;
    front::Packed packed;
    if (agd::is_classic(catalogue)) {
        packed = agd::pack_classic(catalogue, target, agd::is_mpagd_game(workspace.path), *workspace.files,
                                   workspace.sources, diagnostics);
    } else if (assets::has_scene(catalogue)) {
        assets::PackedScene scene = assets::pack_scene(catalogue, *workspace.files, workspace.sources, diagnostics);
        packed = std::move(scene.tables);
        const bool was_sound = !diagnostics.has_errors();
        packed.source += pack_pixels(scene.art, target, look, diagnostics);
        workspace.machine_refused_art = was_sound && diagnostics.has_errors();
        const auto step = catalogue.settings.find("spectrum_step");
        workspace.leaves_spectrum_step = step != catalogue.settings.end() && !step->second.given;
    }
    if (catalogue.families.contains("sound"))
        packed.source += assets::pack_sound(catalogue, workspace.sources, diagnostics);
    return packed;
}

assets::Image image_in_look(const assets::Art& art, Look look, Diagnostics& diagnostics) {
    if (look == Look::zx) return targets::zx::as_shown(art, diagnostics);
    if (look == Look::gb) return targets::gb::as_shown(art, diagnostics);
    return art.common.image;
}

}  // namespace pulo::api
