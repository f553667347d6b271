#include "pulo/build.hpp"

#include "api/compile.hpp"
#include "api/messages.hpp"
#include "targets/gb/cartridge.hpp"
#include "targets/zx/tape.hpp"

namespace pulo {
namespace {

std::optional<Build> build_for_machine(api::Workspace& workspace, const BuildOptions& options) {
    const Target target = options.platform == Platform::zx ? Target::zx : Target::gb;
    const std::optional<api::Compilation> game =
        api::compile_for(target, workspace, {.unattended = options.unattended});
    if (!game) return std::nullopt;

    const auto make = target == Target::zx ? targets::zx::build_tape : targets::gb::build_cartridge;
    std::optional<targets::Product> product = make(game->compiled.module, {game->title, {game->main}, options.listing},
                                                   workspace.sources, workspace.diagnostics);
    if (!product) return std::nullopt;
    return Build{std::string(as_text(product->file)), std::move(product->symbols), std::move(product->listing),
                 std::move(product->report)};
}

}  // namespace

Outcome<Build> build(const Source& source, const BuildOptions& options) {
    if (options.platform == Platform::web) return api::refuse("this copy of Pulo was built without the web player");
    api::Workspace workspace(source);
    Outcome<Build> built = workspace.outcome(build_for_machine(workspace, options));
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
