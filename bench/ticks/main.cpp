// How long a game's ticks take on a Spectrum and on an original Game Boy.
//
//     ticks                    each example with its demo.keys
//     ticks GAME [KEYS]        one game, and where its slowest tick spends its time
//
// Ticks of more than two frames are late, as those that load a level may be, and are counted apart.
#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "pulo/build.hpp"
#include "pulo/keys.hpp"
#include "support/game_boy.hpp"
#include "support/spectrum.hpp"

namespace {

using namespace pulo;

constexpr std::uint64_t longest_ordinary_tick = 2;

struct Timings {
    std::uint64_t ticks = 0;
    std::uint64_t late = 0;
    std::uint64_t total = 0;
    std::uint64_t worst = 0;
    std::uint64_t worst_tick = 0;
    std::string worst_profile;
};

std::unique_ptr<support::Machine> load(const Build& build, Platform platform) {
    support::Symbols symbols = support::parse_symbols(build.symbols);
    if (platform == Platform::gb) return std::make_unique<support::GameBoy>(as_bytes(build.file), std::move(symbols));
    return std::make_unique<support::Spectrum>(as_bytes(build.file), std::move(symbols));
}

/// The Spectrum's driver sometimes spins until the beam has passed, but only when it has the time.
std::uint64_t spare_cycles(const support::Machine& machine) {
    for (const auto& [symbol, cycles] : machine.profile()) {
        if (symbol == "dawdle") return cycles;
    }
    return 0;
}

std::optional<Timings> time_ticks(support::Machine& machine, const Replay& replay) {
    Timings timings;
    if (!machine.run_tick()) return std::nullopt;
    for (std::uint64_t tick = 0; tick < replay.length(); ++tick) {
        machine.start_profile();
        const support::Counters before = machine.counters();
        if (!machine.run_tick(replay.at(tick))) return std::nullopt;
        const support::Counters took = machine.counters() - before;
        if (took.frames > longest_ordinary_tick) {
            ++timings.late;
            continue;
        }
        const std::uint64_t work = took.busy - spare_cycles(machine);
        ++timings.ticks;
        timings.total += work;
        if (work <= timings.worst) continue;
        timings.worst = work;
        timings.worst_tick = tick;
        timings.worst_profile = machine.describe_profile();
    }
    return timings;
}

bool report(const std::string& game, const std::string& keys, bool with_profile) {
    const Outcome<Replay> replay = Replay::load(keys);
    fmt::print(stderr, "{}", replay.messages);
    if (!replay) return false;
    for (const auto& [platform, name] : {std::pair(Platform::zx, "zx"), std::pair(Platform::gb, "gb")}) {
        const Outcome<Build> built = build({game}, {.platform = platform});
        fmt::print(stderr, "{}", built.messages);
        if (!built) return false;
        const std::unique_ptr<support::Machine> machine = load(*built, platform);
        const std::optional<Timings> timings = time_ticks(*machine, *replay);
        if (!timings || timings->ticks == 0) {
            fmt::print(stderr, "{} stopped at {}\n", game, machine->whereabouts());
            return false;
        }
        fmt::print("{}\t{}\t{}\t{}\t{}\t{}\t{}\n", game, name, timings->ticks, timings->late,
                   timings->total / timings->ticks, timings->worst, timings->worst_tick);
        if (with_profile) fmt::print("{}", timings->worst_profile);
    }
    return true;
}

}  // namespace

int main(int count, char** arguments) {
    fmt::print("game\tmachine\tticks\tlate\tmean_cycles\tworst_cycles\tworst_tick\n");
    if (count > 1) {
        const std::string game = arguments[1];
        return report(game, count > 2 ? arguments[2] : game + "/demo.keys", true) ? 0 : 1;
    }
    std::set<std::string> examples;
    for (const auto& entry : std::filesystem::directory_iterator("examples")) {
        if (std::filesystem::exists(entry.path() / "demo.keys")) examples.insert(entry.path().string());
    }
    bool all_well = true;
    for (const std::string& game : examples) all_well = report(game, game + "/demo.keys", false) && all_well;
    return all_well ? 0 : 1;
}
