#include "pulo/build.hpp"

#include "api/compile.hpp"
#include "api/compiled_game.hpp"
#include "api/messages.hpp"
#include "targets/gb/cartridge.hpp"
#include "targets/web/page.hpp"
#include "targets/zx/tape.hpp"

namespace pulo {
namespace {

std::optional<Build> build_for_machine(api::Workspace& workspace, const BuildOptions& options,
                                       api::SettingValues overruled = {}) {
    const Target target = options.platform == Platform::zx ? Target::zx : Target::gb;
    const std::optional<api::Compilation> game =
        api::compile_for(target, workspace, {.unattended = options.unattended}, std::move(overruled));
    if (!game) return std::nullopt;

    const auto make = target == Target::zx ? targets::zx::build_tape : targets::gb::build_cartridge;
    targets::Attempt<targets::Product> product = make(
        game->compiled.module, {game->title, {game->main}, options.listing}, workspace.sources, workspace.diagnostics);
    if (!product) return std::nullopt;
    return Build{std::string(as_text(product->file)), std::move(product->symbols), std::move(product->listing),
                 std::move(product->report)};
}

/// Coarser steps halve the memory that a tape's pictures take.
Outcome<Build> build_smaller_tape(const Source& source, const BuildOptions& options) {
    api::Workspace workspace(source);
    Outcome<Build> built = workspace.outcome(build_for_machine(workspace, options, {{"spectrum_step", 4}}));
    if (built)
        built->report += "To fit, things move sideways in steps of 4 pixels and not 2, as with `spectrum_step 4`.\n";
    return built;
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
    api::Workspace workspace(source);
    Outcome<Build> built = workspace.outcome(build_for_machine(workspace, options));
    if (!built && options.platform == Platform::zx) return build_smaller_tape(source, options);
    if (!built && options.platform == Platform::gb) {
        if (const Outcome<Game> game = Game::compile(source); game && game->is_classic()) {
            return api::refuse(
                "an MPAGD game needs the Spectrum's 256 by 192 screen, and a Game Boy's is 160 by 144; "
                "build it with --target zx or --target web");
        }
    }
    return built;
}

}  // namespace pulo
