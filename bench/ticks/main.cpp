// How long a game's ticks take on a Spectrum and on an original Game Boy. Run it from the project's root:
//
//     ticks                          each example with its demo.keys, and the crowd on the Game Boy
//     ticks [--lines] GAME [KEYS]    one game, and the functions or source lines that its slowest tick is spent in
//
// A tick that takes more frames than the game gives it is late, as one that loads a level may be, and is counted apart.
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "pulo/pulo.hpp"
#include "support/game_boy.hpp"
#include "support/spectrum.hpp"

namespace pulo {
namespace {

enum class Detail { none, functions, lines };

constexpr std::size_t profile_rows = 30;
constexpr char address_mark = '@';

struct Timings {
    std::uint64_t ticks = 0;
    std::uint64_t late = 0;
    std::uint64_t total = 0;
    std::uint64_t worst = 0;
    std::uint64_t worst_tick = 0;
};

template <class T>
T or_throw(Outcome<T> outcome) {
    if (!outcome) throw std::runtime_error(outcome.messages);
    return std::move(*outcome.value);
}

/// A game on a machine, from the top of its first tick.
class Trial {
public:
    Trial(const Build& build, Platform platform, support::Symbols symbols) {
        if (platform == Platform::gb) {
            machine_ = std::make_unique<support::GameBoy>(as_bytes(build.file), std::move(symbols));
        } else {
            machine_ = std::make_unique<support::Spectrum>(as_bytes(build.file), std::move(symbols));
        }
        play(0);
    }

    support::Counters play(Keys keys) {
        machine_->start_profile();
        const support::Counters before = machine_->counters();
        if (!machine_->run_tick(keys)) throw std::runtime_error("it stopped at " + machine_->whereabouts() + "\n");
        return machine_->counters() - before;
    }

    /// Of the last tick, by symbol.
    std::map<std::string, std::uint64_t> cycles() const {
        std::map<std::string, std::uint64_t> totals;
        for (const auto& [symbol, spent] : machine_->profile()) {
            totals[symbol.substr(0, symbol.rfind(address_mark))] += spent;
        }
        return totals;
    }

private:
    std::unique_ptr<support::Machine> machine_;
};

std::uint64_t frames_per_tick(const std::string& game) {
    Play play(or_throw(Game::compile({game})));
    const std::uint64_t before = play.frames();
    play.step(0);
    return play.frames() - before;
}

Timings time_ticks(Trial trial, const Replay& replay, std::uint64_t frames_allowed) {
    Timings timings;
    for (std::uint64_t tick = 0; tick < replay.length(); ++tick) {
        const support::Counters took = trial.play(replay.at(tick));
        if (took.frames > frames_allowed) {
            ++timings.late;
            continue;
        }
        // The Spectrum's driver sometimes spins until the beam has passed, but only when it has the time.
        const std::uint64_t work = took.busy - trial.cycles()["dawdle"];
        ++timings.ticks;
        timings.total += work;
        if (work <= timings.worst) continue;
        timings.worst = work;
        timings.worst_tick = tick;
    }
    return timings;
}

/// A symbol for each instruction in the listing, named after its source line.
support::Symbols line_symbols(const Build& build) {
    constexpr std::size_t address_digits = 4;
    constexpr std::string_view comment = "  ; ";
    support::Symbols symbols = {{"tick", support::parse_symbols(build.symbols).at("tick")}};
    std::istringstream lines(build.listing);
    std::string source;
    for (std::string line; std::getline(lines, line);) {
        if (const std::size_t at = line.find(comment); at != std::string::npos) {
            source = line.substr(at + comment.size());
        } else if (line.find_first_not_of("0123456789ABCDEF") == address_digits && line[address_digits] == ' ') {
            symbols[source + address_mark + line.substr(0, address_digits)] = low_word(std::stoi(line, nullptr, 16));
        }
    }
    return symbols;
}

void print_profile(Trial trial, const Replay& replay, std::uint64_t tick) {
    for (std::uint64_t played = 0; played <= tick; ++played) trial.play(replay.at(played));
    std::vector<std::pair<std::uint64_t, std::string>> rows;
    for (const auto& [name, cycles] : trial.cycles()) rows.emplace_back(cycles, name);
    std::sort(rows.rbegin(), rows.rend());
    rows.resize(std::min(rows.size(), profile_rows));
    for (const auto& [cycles, name] : rows) fmt::print("{:9} {}\n", cycles, name);
}

void report(const std::string& game, const std::string& keys, Platform platform, Detail detail = Detail::none) {
    const Replay replay = or_throw(Replay::load(keys));
    const Build built = or_throw(build({game}, {.platform = platform, .listing = detail == Detail::lines}));
    const support::Symbols symbols = support::parse_symbols(built.symbols);
    const Timings timings = time_ticks({built, platform, symbols}, replay, frames_per_tick(game));
    fmt::print("{}\t{}\t{}\t{}\t{}\t{}\t{}\n", game, platform == Platform::gb ? "gb" : "zx", timings.ticks,
               timings.late, timings.total / std::max<std::uint64_t>(timings.ticks, 1), timings.worst,
               timings.worst_tick);
    if (detail == Detail::none) return;
    print_profile({built, platform, detail == Detail::lines ? line_symbols(built) : symbols}, replay,
                  timings.worst_tick);
}

void run_benchmark(std::vector<std::string> words) {
    const Detail detail = std::erase(words, "--lines") > 0 ? Detail::lines : Detail::functions;
    fmt::print("game\tmachine\tticks\tlate\tmean_cycles\tworst_cycles\tworst_tick\n");
    if (!words.empty()) {
        const std::string keys = words.size() > 1 ? words[1] : words[0] + "/demo.keys";
        for (const Platform platform : {Platform::zx, Platform::gb}) report(words[0], keys, platform, detail);
        return;
    }
    for (const std::string& name : template_names()) {
        const std::string game = "examples/" + name;
        for (const Platform platform : {Platform::zx, Platform::gb}) report(game, game + "/demo.keys", platform);
    }
    for (const std::string pace : {"thirty", "sixty"}) {
        report("bench/ticks/crowd/" + pace + ".pulo", "bench/ticks/crowd/demo.keys", Platform::gb);
    }
}

}  // namespace
}  // namespace pulo

int main(int count, char** arguments) {
    try {
        pulo::run_benchmark({arguments + 1, arguments + count});
        return 0;
    } catch (const std::exception& fault) {
        fmt::print(stderr, "{}", fault.what());
        return 1;
    }
}
