#include "measure.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <chrono>

#include "pulo/build.hpp"
#include "pulo/play.hpp"
#include "support/spectrum.hpp"

namespace pulo::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr char ordinary_tick = '.';
constexpr char room_tick = 'r';
constexpr std::uint64_t most_ordinary_frames = 4;

double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

std::string first_error(const std::string& messages) {
    const std::string rest = messages.substr(std::min(messages.find("error: "), messages.size()));
    return rest.substr(0, rest.find('\n'));
}

/// The trace has the screen's checksum on every fiftieth tick.
bool screens_agree(const Play& play, const support::Spectrum& spectrum) {
    const std::string line = play.trace();
    if (line.find(" scr=") == std::string::npos) return true;
    return line.ends_with(fmt::format("{:08x}", crc32(0, spectrum.screen().data(), support::Spectrum::screen_size)));
}

struct Tick {
    char kind = ordinary_tick;
    double busy = 0;  ///< T-states
    Figures profile;  ///< likewise, by symbol
};

Result<std::vector<Tick>> play_tape(const Trial& trial, Play& play, support::Spectrum& spectrum) {
    std::vector<Tick> ticks;
    if (!spectrum.run_tick()) return failure("the tape never starts: " + spectrum.whereabouts());
    while (play.status() == Status::waiting) play.advance(0);
    for (std::size_t number = 0; number < trial.ticks; ++number) {
        if (!screens_agree(play, spectrum)) return failure(fmt::format("the screens differ at tick {}", number));
        if (!trial.profiled.empty()) spectrum.start_profile();
        const support::Counters before = spectrum.counters();
        if (!spectrum.run_tick(trial.keys.at(number)) || play.step(trial.keys.at(number)) != Status::at_tick) {
            return failure(fmt::format("tick {} never ends: {}", number, spectrum.whereabouts()));
        }
        const support::Counters spent = spectrum.counters() - before;
        const char guess = spent.frames <= most_ordinary_frames ? ordinary_tick : ' ';
        ticks.push_back({number < trial.kinds.size() ? trial.kinds[number] : guess, static_cast<double>(spent.busy)});
        if (trial.profiled.empty()) continue;
        for (const auto& [symbol, cycles] : spectrum.profile())
            ticks.back().profile[symbol] = static_cast<double>(cycles);
    }
    return ticks;
}

/// The ticks that each figure is the mean of.
std::map<std::string, std::vector<const Tick*>> ticks_by_figure(const std::vector<Tick>& ticks) {
    std::map<std::string, std::vector<const Tick*>> groups;
    for (const Tick& tick : ticks) {
        if (tick.kind == room_tick) groups["room"].push_back(&tick);
        if (tick.kind != ordinary_tick) continue;
        groups["tick"].push_back(&tick);
        std::vector<const Tick*>& worst = groups["worst"];
        if (worst.empty() || tick.busy > worst[0]->busy) worst = {&tick};
    }
    return groups;
}

/// The time that the VM takes to play the keys, over the time that the emulator takes to play them on the tape.
double vm_over_emulator(const Trial& trial, const Build& tape) {
    Play play(*Game::compile({trial.path}, {.unattended = true}));
    Clock::time_point start = Clock::now();
    for (std::size_t tick = 0; tick < trial.ticks; ++tick) play.step(trial.keys.at(tick));
    const double on_vm = milliseconds_since(start);

    support::Spectrum spectrum(as_bytes(tape.file), support::parse_symbols(tape.symbols));
    bool runs = spectrum.run_tick();
    start = Clock::now();
    for (std::size_t tick = 0; runs && tick < trial.ticks; ++tick) runs = spectrum.run_tick(trial.keys.at(tick));
    return on_vm / milliseconds_since(start);
}

}  // namespace

Result<Measurement> measure(const Trial& trial) {
    Measurement result;
    const Source source{trial.path};
    Clock::time_point start = Clock::now();
    const Outcome<Game> game = Game::compile(source, {.unattended = true, .traced = true});
    if (!game) return failure(first_error(game.messages));
    Play play(*game);
    result.figures["start_ms"] = milliseconds_since(start);

    start = Clock::now();
    const Outcome<Build> plain = build(source, {});
    result.figures["build_ms"] = milliseconds_since(start);
    const Outcome<Build> tape = build(source, {.unattended = true});
    if (!plain || !tape) return failure(first_error(plain.messages + tape.messages));

    support::Spectrum spectrum(as_bytes(tape->file), support::parse_symbols(tape->symbols));
    const Result<std::vector<Tick>> ticks = play_tape(trial, play, spectrum);
    if (!ticks) return failure(ticks.error());
    result.figures["vm"] = vm_over_emulator(trial, *tape);
    const std::size_t real_waits = plain->file.size() - std::min(plain->file.size(), tape->file.size());
    result.figures["bytes"] = static_cast<double>(spectrum.footprint() + real_waits);
    for (const auto& [figure, group] : ticks_by_figure(*ticks)) {
        for (const Tick* tick : group) {
            result.figures[figure] += tick->busy / static_cast<double>(group.size());
            if (figure != trial.profiled) continue;
            for (const auto& [symbol, cycles] : tick->profile) result.profile[symbol] += cycles;
        }
    }
    return result;
}

}  // namespace pulo::bench
