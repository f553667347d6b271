#include "machines/lockstep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "support/game_boy.hpp"
#include "support/programs.hpp"
#include "support/spectrum.hpp"
#include "targets/gb/cartridge.hpp"
#include "targets/zx/tape.hpp"

namespace pulo::support {
namespace {

constexpr std::uint64_t shortest_wait = 4;

std::uint32_t packed(assets::Colour colour) {
    return static_cast<std::uint32_t>(colour.red << 16 | colour.green << 8 | colour.blue);
}

std::uint32_t commonest_colour(const assets::Image& image) {
    std::map<std::uint32_t, int> counts;
    for (const assets::Colour pixel : image.pixels) ++counts[packed(pixel)];
    return std::max_element(counts.begin(), counts.end(),
                            [](auto one, auto other) { return one.second < other.second; })
        ->first;
}

/// `slack` is how many pixels to the side a match may lie.
double share_alike(const assets::Image& wanted, const Screenshot& shown, int left, int top, int slack) {
    const std::uint32_t background = commonest_colour(wanted);
    int pixels = 0;
    int alike = 0;
    for (int y = 0; y < wanted.height; ++y) {
        for (int x = 0; x < wanted.width; ++x) {
            const std::uint32_t got = shown.at(left + x, top + y);
            if (got == background && packed(wanted.at(x, y)) == background) continue;
            bool found = false;
            for (int near = std::max(0, x - slack); near <= std::min(wanted.width - 1, x + slack); ++near) {
                found = found || packed(wanted.at(near, y)) == got;
            }
            ++pixels;
            alike += found ? 1 : 0;
        }
    }
    return pixels == 0 ? 1 : static_cast<double>(alike) / pixels;
}

}  // namespace

TwinBuild::TwinBuild(const std::string& folder, Target for_target) : target(for_target) {
    pulo::Outcome<Game> on_host = Game::compile({folder}, {.look = target == Target::zx ? Look::zx : Look::gb});
    if (!on_host) throw std::runtime_error(on_host.messages);
    game = *on_host;

    api::Workspace workspace({folder});
    std::optional<api::Compilation> compilation = api::compile_for(target, workspace, {});
    const auto refusal = [&] { return std::runtime_error(workspace.diagnostics.render(workspace.sources)); };
    if (!compilation) throw refusal();
    module = std::move(compilation->compiled.module);
    const auto make = target == Target::zx ? targets::zx::build_tape : targets::gb::build_cartridge;
    auto product = make(module, {compilation->title, {compilation->main}}, workspace.sources, workspace.diagnostics);
    if (!product) throw refusal();
    file = std::move(product->file);
    symbols = all_symbols(*product);
}

Lockstep::Lockstep(const TwinBuild& build, bool colour)
    : build_(build), variables_(build.game->compiled().variables), session_(build.game->compiled().start()) {
    for (const ir::Global& global : build.module.globals) globals_[global.name] = &global;
    if (build.target == Target::zx) {
        machine_ = std::make_unique<Spectrum>(build.file, build.symbols);
    } else {
        machine_ = std::make_unique<GameBoy>(build.file, build.symbols, GameBoyOptions{.colour = colour});
    }
    if (!machine_->run_tick()) throw std::runtime_error("the machine does not start: " + machine_->whereabouts());
}

Lockstep::Tick Lockstep::play(Keys keys) {
    const std::string mode = engine_mode();
    const std::uint64_t frames_before = session_.clock().frames;
    session_.save(snapshot_before_);
    if (session_.step(low_word(keys)) != vm::Stop::tick) {
        throw std::runtime_error(build_.game->compiled().describe(session_.machine().fault()));
    }
    const Counters before = machine_->counters();
    if (!machine_->run_tick(keys)) throw std::runtime_error("the machine stopped at " + machine_->whereabouts());

    const Counters took = machine_->counters() - before;
    const std::uint64_t allowed = session_.clock().frames - frames_before;
    // A Spectrum makes up for a slow tick in the next one, which the count of frames would hide.
    const bool is_late = took.frames > allowed || took.busy + shortest_wait > allowed * Spectrum::frame_length;
    return {took, is_late, mode != "playing" && mode != "paused" && mode != engine_mode()};
}

std::string Lockstep::engine_mode() const {
    const api::Variable* mode = variables_.find("lib.mode");
    return mode == nullptr ? "" : mode->meaning.names.at(session_.machine().read(*mode->place, 0));
}

std::string Lockstep::difference() const {
    std::string found;
    const auto check = [&](const api::Variable* variable, std::size_t first, std::size_t count) {
        if (found.empty() && variable != nullptr) found = compare(*variable, first, count);
    };
    for (const auto& [name, global] : globals_) {
        const api::Variable* variable = variables_.find(name);
        const bool is_compared = variable != nullptr && global->observed && !global->constant;
        if (is_compared) check(variable, 0, variable->place->length);
    }
    check(variables_.find("Actor.kind"), 0, variables_.actor_slots());
    for (std::size_t slot = 1; slot < variables_.actor_slots(); ++slot) {
        const front::ActorKind* kind = variables_.kind_in_slot(session_.machine(), slot);
        if (kind == nullptr) continue;
        for (const auto& field : kind->fields) check(variables_.find(field.second), slot, 1);
    }
    return found;
}

/// The optimiser may have dropped an actor's variable that nothing reads, or kept only its low byte.
std::string Lockstep::compare(const api::Variable& variable, std::size_t first, std::size_t count) const {
    const std::string& name = variable.place->name;
    const auto global = globals_.find(name);
    if (global == globals_.end() || global->second->length != variable.place->length) return "";
    const int width = global->second->type == ir::Type::word ? 2 : 1;
    const std::vector<std::uint16_t> got = read_global(*machine_, name, first + count, width);
    for (std::size_t at = first; at < first + count; ++at) {
        const int wanted = session_.machine().read(*variable.place, at) & (width == 2 ? 0xFFFF : 0xFF);
        if (got[at] != wanted) return fmt::format("{}[{}] is {}, but {} on the VM", name, at, got[at], wanted);
    }
    return "";
}

double Lockstep::likeness() const {
    const Screenshot shown = machine_->picture();
    const assets::Image now = session_.picture();
    const int left = (shown.width - now.width) / 16 * 8;
    if (build_.target == Target::zx) {
        const int spare_rows = (shown.height - now.height) / 8;
        const int top = (spare_rows / 2 + (spare_rows >= 4 ? 1 : 0)) * 8;
        return share_alike(now, shown, left, top, 1);
    }
    runtime::Session before = session_;
    before.restore(snapshot_before_);
    const int top = (shown.height - now.height) / 16 * 8;
    return std::max(share_alike(now, shown, left, top, 0), share_alike(before.picture(), shown, left, top, 0));
}

}  // namespace pulo::support
