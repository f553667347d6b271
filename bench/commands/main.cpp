// Times every command, libpulo, the player and the solver. Arguments choose among those four parts.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>

#include "inputs.hpp"
#include "pulo/pulo.hpp"
#include "support/desktop.hpp"
#include "support/little_games.hpp"

namespace pulo::bench {
namespace {

using Clock = std::chrono::steady_clock;
using support::Scratch;

constexpr int repeats = 3;
const std::vector<std::string> examples{"crates", "walker", "runner"};

double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

std::vector<std::string> command_of(const std::string& line) {
    std::vector<std::string> words{PULO_PROGRAM};
    std::istringstream stream(line);
    for (std::string word; stream >> word;) words.push_back(word);
    return words;
}

void write_inputs(const Scratch& here) {
    write_platformer(here, "small", 2, 1, 4);
    write_platformer(here, "large", 16, 12, 60);
    write_platformer(here, "huge", 160, 120, 2000);
    here.write("small.agd", mpagd_game(4, 6, 200));
    here.write("large.agd", mpagd_game(60, 60, 3000));
    here.write("huge.agd", mpagd_game(250, 120, 30'000));
    here.write("small.png", noise_picture(16, 16, true, 1));
    here.write("large.png", noise_picture(1024, 1024, false, 1));
    write_tiled_map(here, "small.tmx", 30);
    write_tiled_map(here, "large.tmx", 300);
    here.write("play.keys", restless_keys(100'000));
    for (const std::string& name : examples) (void)create_project(here.path(name), name);
}

/// The fastest of a few runs, since all that can disturb one makes it slower.
void time_command(const Scratch& here, const std::string& line) {
    double fastest = 0;
    support::Finished best;
    for (int run = 0; run < repeats && fastest < 2000; ++run) {
        std::filesystem::remove_all(here.path("out"));
        const Clock::time_point start = Clock::now();
        const support::Finished finished = support::run_to_end({command_of(line), here.folder()});
        const double taken = milliseconds_since(start);
        if (finished.status != 0) throw std::runtime_error(line + "\n" + finished.errors);
        if (run > 0 && taken >= fastest) continue;
        fastest = taken;
        best = finished;
    }
    fmt::print("{}\t{:.0f}\t{:.0f}\t{}\n", line, fastest, best.cpu_seconds * 1000, best.peak_kilobytes / 1024);
}

void time_commands(const Scratch& here) {
    fmt::print("command\tms\tcpu_ms\tpeak_mb\n");
    const auto time_each = [&](const std::string& before, const std::vector<std::string>& inputs,
                               const std::string& after) {
        for (const std::string& input : inputs) time_command(here, fmt::format("{} {}{}", before, input, after));
    };
    time_command(here, "--version");
    time_command(here, "new out");
    time_each("check", {"small", "large", "huge", "small.agd", "large.agd", "huge.agd"}, "");
    time_each("run", {"small", "large", "small.agd", "large.agd"}, " --keys play.keys --ticks 100000");
    time_each("run", {"large"}, " --keys play.keys --ticks 100000 --watch score,Hero.x");
    time_each("run", {"large", "large.agd"}, " --keys play.keys --ticks 1000 --gif out");
    time_each("run", {"walker"}, " --keys play.keys --ticks 1000 --wav out");
    time_each("build", {"small", "large", "small.agd", "large.agd"}, " --target zx -o out/game");
    time_each("build", {"small", "large"}, " --target gb -o out/game");
    time_each("build", {"small", "huge", "large.agd"}, " --target web -o out/game");
    time_each("import", {"small.agd", "large.agd", "huge.agd"}, " -o out");
    time_each("preview", {"small.png", "large.png", "small.tmx", "large.tmx"}, " -o out");
    time_each("preview", {"large.png"}, " --target zx -o out");
    time_each("preview", {"large.png"}, " --target gb -o out");
    time_each("solve", {"small", "large"}, " --until score>=3 -o out");
    // Last, because reading its output swells this process, and a child's peak starts from its parent's size.
    time_each("run", {"large.agd"}, " --keys play.keys --ticks 100000 --trace");
}

void time_library(const Scratch& here) {
    fmt::print("libpulo\tgame\tmicroseconds\n");
    const Replay keys = *Replay::load(here.path("play.keys"));
    for (const std::string name : {"small", "large", "large.agd"}) {
        const auto time = [&](const char* what, int count, const std::function<void()>& call) {
            const std::clock_t start = std::clock();
            for (int done = 0; done < count; ++done) call();
            fmt::print("{}\t{}\t{:.2f}\n", what, name,
                       static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC / count);
        };
        const Source source{.path = here.path(name)};
        const Game game = support::game_of(source);
        Play play(game);
        Snapshot snapshot;
        time("Game::compile", 5, [&] { support::game_of(source); });
        time("Play", 100, [&] { play = Play(game); });
        time("step", 20'000, [&] { play.step(keys.at(play.steps())); });
        time("picture", 1000, [&] { play.picture(); });
        time("read", 100'000, [&] { play.read("lives"); });
        time("inspect", 1000, [&] { play.inspect(); });
        time("snapshot", 20'000, [&] { snapshot = play.snapshot(); });
        time("restore", 20'000, [&] { play.restore(snapshot); });
        time("continued_in", 100, [&] { play.continued_in(game); });
    }
}

double cpu_seconds_of(const support::Process& process) {
    clockid_t clock{};
    timespec used{};
    if (clock_getcpuclockid(process.id(), &clock) != 0 || clock_gettime(clock, &used) != 0) return 0;
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

/// From the saving of a source file to a changed pixel on the X server's screen. The edit prints a heart, or none.
std::string time_reloads(const Scratch& here, const support::Desktop& desktop, const support::Process& player,
                         const std::string& name) {
    const std::string file = name + "/game.pulo";
    const std::string text = here.read(file);
    // The middle of the last character of the HUD, at twice its size.
    const auto mark = [&] {
        return desktop.pixel(support::Desktop::width / 2 + 2 * 75, support::Desktop::height / 2 + 2 * 67);
    };
    std::vector<double> times;
    std::vector<double> cpu_times;
    for (int edit = 0; edit < 10; ++edit) {
        const std::uint32_t before = mark();
        const double cpu_before = cpu_seconds_of(player);
        here.write(file, text + fmt::format("\non hud {{ print(19, 1, \"{}\") }}\n", edit % 2 == 0 ? "\\x7F" : " "));
        const Clock::time_point start = Clock::now();
        if (!support::eventually([&] { return mark() != before; }, std::chrono::milliseconds(1))) {
            throw std::runtime_error(name + " did not reload");
        }
        times.push_back(milliseconds_since(start));
        cpu_times.push_back(1000 * (cpu_seconds_of(player) - cpu_before));
        std::this_thread::sleep_for(std::chrono::milliseconds(105));
    }
    here.write(file, text);
    return fmt::format("{:.0f}\t{:.0f}", median(times), median(cpu_times));
}

void time_player(const Scratch& here) {
    fmt::print("player\tcpu_percent\treload_ms\treload_cpu_ms\n");
    const support::Desktop desktop;
    for (const std::string name : {"crates", "walker", "runner", "large.agd"}) {
        const bool is_example = here.has(name + "/demo.keys");
        const std::string keys = is_example ? name + "/demo.keys" : "play.keys";
        const support::Process player(
            {command_of(fmt::format("play {} --keys {}", name, keys)), here.folder(), desktop.environment()});
        std::this_thread::sleep_for(std::chrono::seconds(2));
        const double before = cpu_seconds_of(player);
        const Clock::time_point start = Clock::now();
        std::this_thread::sleep_for(std::chrono::seconds(5));
        const double share = (cpu_seconds_of(player) - before) * 1000 / milliseconds_since(start);
        fmt::print("{}\t{:.1f}\t{}\n", name, 100 * share,
                   is_example ? time_reloads(here, desktop, player, name) : "-\t-");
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
        const double cpu_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / runs;
        fmt::print("{}\t{}/{}\t{:.1f}\t{:.1f}\t{}\n", name, solved, runs, worst.seconds, cpu_seconds, worst.steps);
    };
    time("crates", {.until = "won"}, 1);
    time("walker", {.until = "won"}, 1);
    time("runner", {.until = "mode == playing", .lasting = 3000}, seeds);
}

int run(const std::vector<std::string>& chosen) {
    const std::pair<std::string, void (*)(const Scratch&)> parts[] = {
        {"commands", time_commands}, {"library", time_library}, {"player", time_player}, {"solver", time_solver}};
    const auto is_chosen = [&](const auto& part) { return std::count(chosen.begin(), chosen.end(), part.first) > 0; };
    if (std::count_if(std::begin(parts), std::end(parts), is_chosen) != std::ssize(chosen)) {
        fmt::print(stderr, "usage: commands [commands] [library] [player] [solver]\n");
        return 2;
    }
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const Scratch here;
    write_inputs(here);
    for (const auto& part : parts) {
        if (!chosen.empty() && !is_chosen(part)) continue;
        part.second(here);
        fmt::print("\n");
    }
    return 0;
}

}  // namespace
}  // namespace pulo::bench

int main(int count, char** words) {
    try {
        return pulo::bench::run({words + 1, words + count});
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
