// Times games on an emulated original Game Boy. Run it from the project's root:
//
//     crowd [--functions | --lines] [GAME KEYS]...
//
// With no games it plays the crowd and the three examples. Cycles are clocks at 4.19 MHz, 70,224 to a frame, in which
// the CPU was not halted. `--functions` and `--lines` add where they went, as means for one tick.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "pulo/build.hpp"
#include "pulo/keys.hpp"
#include "support/game_boy.hpp"

namespace pulo {
namespace {

enum class Detail { none, functions, lines };

constexpr std::size_t profile_rows = 60;
constexpr char address_mark = '@';

/// A symbol for each instruction in the listing, named after its source line.
support::Symbols line_symbols(const std::string& listing) {
    support::Symbols symbols;
    std::istringstream lines(listing);
    std::string source;
    for (std::string line; std::getline(lines, line);) {
        const std::size_t comment = line.find("  ; ");
        if (comment != std::string::npos) {
            source = line.substr(comment + 4);
        } else if (line.size() > 4 && line[4] == ' ' && line.find_first_not_of("0123456789ABCDEF") == 4) {
            symbols[source + address_mark + line.substr(0, 4)] = low_word(std::stoi(line, nullptr, 16));
        }
    }
    return symbols;
}

void print_profile(const support::Machine& machine, std::size_t ticks) {
    std::map<std::string, std::uint64_t> totals;
    for (const auto& [symbol, cycles] : machine.profile())
        totals[symbol.substr(0, symbol.rfind(address_mark))] += cycles;
    std::vector<std::pair<std::string, std::uint64_t>> rows(totals.begin(), totals.end());
    std::sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
    rows.resize(std::min(rows.size(), profile_rows));
    for (const auto& [name, cycles] : rows) fmt::print("{:8}  {}\n", cycles / ticks, name);
}

/// A tick that redraws the whole map is loading a level, and is left out of the means and the worst.
void print_figures(const std::string& game, std::vector<support::Counters> ticks, std::size_t loads) {
    const auto by_cycles = [](const support::Counters& a, const support::Counters& b) { return a.busy < b.busy; };
    std::sort(ticks.begin(), ticks.end(), by_cycles);
    const std::uint64_t frames = ticks[ticks.size() / 2].frames;
    const auto late =
        std::count_if(ticks.begin(), ticks.end(), [&](const support::Counters& tick) { return tick.frames > frames; });
    const auto add = [](std::uint64_t sum, const support::Counters& tick) { return sum + tick.busy; };
    const std::uint64_t mean = std::accumulate(ticks.begin(), ticks.end(), std::uint64_t{0}, add) / ticks.size();
    fmt::print("{}\t{}\t{}\t{}\t{}\t{}\t{}\n", game, ticks.size(), frames, mean, ticks.back().busy, late, loads);
}

bool measure(const std::string& game, const std::string& keys_file, Detail detail) {
    const Outcome<Build> built = build({.path = game}, {.platform = Platform::gb, .listing = detail == Detail::lines});
    const Outcome<Replay> keys = Replay::load(keys_file);
    fmt::print(stderr, "{}{}", built.messages, keys.messages);
    if (!built || !keys || keys->length() == 0) return false;

    support::Symbols symbols = support::parse_symbols(built->symbols);
    const std::uint16_t redraws = symbols.at("lib.redraws");
    if (detail == Detail::lines) {
        const std::uint16_t tick = symbols.at("tick");
        symbols = line_symbols(built->listing);
        symbols["tick"] = tick;
    }
    support::GameBoy console(as_bytes(built->file), symbols);
    if (!console.run_tick()) return false;
    console.start_profile();
    std::vector<support::Counters> ticks;
    for (std::uint64_t step = 0; step < keys->length(); ++step) {
        const support::Counters before = console.counters();
        const std::uint8_t redraws_before = console.peek(redraws);
        if (!console.run_tick(keys->at(step))) return false;
        if (console.peek(redraws) == redraws_before) ticks.push_back(console.counters() - before);
    }
    if (ticks.empty()) return false;
    print_figures(game, ticks, keys->length() - ticks.size());
    if (detail != Detail::none) print_profile(console, keys->length());
    return console.faults().total() == 0;
}

int run_benchmark(std::vector<std::string> arguments) {
    Detail detail = Detail::none;
    if (std::erase(arguments, "--functions") > 0) detail = Detail::functions;
    if (std::erase(arguments, "--lines") > 0) detail = Detail::lines;
    if (arguments.size() % 2 != 0) {
        fmt::print(stderr, "usage: crowd [--functions | --lines] [GAME KEYS]...\n");
        return 2;
    }
    if (arguments.empty()) {
        for (const std::string pace : {"thirty", "sixty"}) {
            arguments.insert(arguments.end(), {"bench/crowd/" + pace + ".pulo", "bench/crowd/demo.keys"});
        }
        for (const std::string name : {"crates", "walker", "runner"}) {
            arguments.insert(arguments.end(), {"examples/" + name, "examples/" + name + "/demo.keys"});
        }
    }
    fmt::print("game\tticks\tframes\tmean_cycles\tworst_cycles\tlate\tloads\n");
    for (std::size_t n = 0; n < arguments.size(); n += 2) {
        if (measure(arguments[n], arguments[n + 1], detail)) continue;
        fmt::print(stderr, "{} did not build, stopped, or wrote to locked video memory\n", arguments[n]);
        return 1;
    }
    return 0;
}

}  // namespace
}  // namespace pulo

int main(int count, char** arguments) { return pulo::run_benchmark({arguments + 1, arguments + count}); }
