// libpulo's calls, and its solver.
#include <fmt/core.h>

#include <ctime>
#include <functional>

#include "inputs.hpp"
#include "parts.hpp"
#include "pulo/pulo.hpp"
#include "support/little_games.hpp"

namespace pulo::bench {
namespace {

double cpu_seconds_since(std::clock_t start) { return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC; }

/// Calls it twice as often each time, until that takes long enough to measure.
double microseconds_of(const std::function<void()>& call) {
    constexpr double enough_seconds = 0.05;
    for (int count = 1;; count *= 2) {
        const std::clock_t start = std::clock();
        for (int done = 0; done < count; ++done) call();
        if (const double taken = cpu_seconds_since(start); taken >= enough_seconds) return taken * 1e6 / count;
    }
}

}  // namespace

void time_library(const Scratch& here) {
    fmt::print("libpulo_us\tcompile\tPlay\tstep\tpicture\tread\tinspect\tsnapshot\trestore\tcontinued_in\n");
    const Replay keys = *Replay::load(here.path("play.keys"));
    for (const std::string& name : all_games()) {
        std::string row = name;
        const auto time = [&](const std::function<void()>& call) {
            row += fmt::format("\t{:.2f}", microseconds_of(call));
        };
        std::optional<Game> game;
        time([&] { game = support::game_of(Source{.path = here.path(name)}); });
        Play play(*game);
        Snapshot snapshot;
        time([&] { play = Play(*game); });
        time([&] { play.step(keys.at(play.steps() % keys.length())); });
        if (play.status() == Status::faulted) throw std::runtime_error(play.fault());
        time([&] { play.picture(); });
        time([&] { play.read("lives"); });
        time([&] { play.inspect(); });
        time([&] { snapshot = play.snapshot(); });
        time([&] { play.restore(snapshot); });
        time([&] { play.continued_in(*game); });
        fmt::print("{}\n", row);
    }
}

void time_solver(const Scratch& here) {
    constexpr int seeds = 100;
    fmt::print("solver\tsolved\tslowest_s\tcpu_s\tticks_played\n");
    const auto time = [&](const std::string& name, const SolveOptions& options, int runs) {
        const std::clock_t start = std::clock();
        int solved = 0;
        SolveProgress worst;
        for (int seed = 1; seed <= runs; ++seed) {
            const Outcome<Solution> solution = solve({.path = here.path(name)}, {.seed = seed}, options);
            if (!solution) throw std::runtime_error(solution.messages);
            if (solution->verdict == Verdict::solved) ++solved;
            if (solution->effort.seconds > worst.seconds) worst = solution->effort;
        }
        const double cpu_seconds = cpu_seconds_since(start) / runs;
        fmt::print("{}\t{}/{}\t{:.1f}\t{:.1f}\t{}\n", name, solved, runs, worst.seconds, cpu_seconds, worst.steps);
    };
    time("crates", {.until = "won"}, 1);
    time("walker", {.until = "won"}, 1);
    time("runner", {.until = "mode == playing", .lasting = 3000}, seeds);
}

}  // namespace pulo::bench
