#include "pulo/build.hpp"

#include <algorithm>

#include "api/compile.hpp"
#include "api/compiled_game.hpp"
#include "api/messages.hpp"
#include "targets/gb/cartridge.hpp"
#include "targets/web/page.hpp"
#include "targets/zx/tape.hpp"

namespace pulo {
namespace {

struct Attempt {
    Outcome<Build> built;
    bool may_fit_in_coarser_steps = false;
};

/// `lib/classic` cannot be loaded for a machine that has no canvas.
bool lacks_canvas(const api::Workspace& workspace) {
    const std::string classic = std::string(front::library_prefix) + "classic/";
    const std::vector<Diagnostic>& all = workspace.diagnostics.all();
    return std::any_of(all.begin(), all.end(), [&](const Diagnostic& one) {
        return one.span.file != FileId::none && workspace.sources[one.span.file].path.starts_with(classic);
    });
}

Attempt build_for_machine(const Source& source, const BuildOptions& options, api::SettingValues overruled = {}) {
    const Target target = options.platform == Platform::zx ? Target::zx : Target::gb;
    api::Workspace workspace(source);
    const std::optional<api::Compilation> game =
        api::compile_for(target, workspace, {.unattended = options.unattended}, std::move(overruled));
    if (!game && target == Target::gb && lacks_canvas(workspace)) {
        return {
            api::refuse("an MPAGD game needs the Spectrum's 256 by 192 screen, and a Game Boy's is 160 by 144; "
                        "build it with --target zx or --target web")};
    }
    const auto failed = [&](bool is_too_big) {
        return Attempt{workspace.outcome<Build>(std::nullopt),
                       is_too_big && target == Target::zx && workspace.leaves_spectrum_step};
    };
    if (!game) return failed(workspace.machine_refused_art);

    const auto make = target == Target::zx ? targets::zx::build_tape : targets::gb::build_cartridge;
    auto product = make(game->compiled.module, {game->title, {game->main}, options.listing}, workspace.sources,
                        workspace.diagnostics);
    if (!product) return failed(product.error() == targets::Failure::too_big);
    return {workspace.outcome<Build>(Build{std::string(as_text(product->file)), std::move(product->symbols),
                                           std::move(product->listing), std::move(product->report)})};
}

Outcome<Build> build_for_web(const Source& source, const BuildOptions& options) {
    Outcome<Game> game = Game::compile(source, {.unattended = options.unattended});
    if (!game) return api::Refusal{game.messages};
    const Sources& sources = game->compiled().sources;
    for (const vm::Import& import : game->compiled().program.imports) {
        if (sources[import.span.file].path.starts_with(front::library_prefix)) continue;
        const std::string reason = fmt::format("'{}' is supplied by a host program, and a page has none", import.name);
        return api::Refusal{render({Severity::error, import.span, reason}, sources)};
    }
    Result<targets::web::Page> page = targets::web::build_page(game->compiled().program, game->title());
    if (!page) return api::refuse("{}", page.error());
    return {Build{.file = std::move(page->html), .report = std::move(page->report)}, std::move(game.messages)};
}

}  // namespace

Outcome<Build> build(const Source& source, const BuildOptions& options) {
    if (options.platform == Platform::web) return build_for_web(source, options);
    Attempt first = build_for_machine(source, options);
    if (!first.may_fit_in_coarser_steps) return std::move(first.built);

    // Coarser steps halve the memory that a tape's pictures take.
    Outcome<Build> built = build_for_machine(source, options, {{"spectrum_step", 4}}).built;
    if (built) {
        built->report += "To fit, things move sideways in steps of 4 pixels and not 2, as with `spectrum_step 4`.\n";
    }
    return built;
}

}  // namespace pulo
