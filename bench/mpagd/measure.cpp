#include "measure.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <chrono>
#include <numeric>

#include "pulo/build.hpp"
#include "pulo/play.hpp"
#include "support/spectrum.hpp"

namespace pulo::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::uint64_t most_ordinary_frames = 4;

double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

std::string first_error(const std::string& messages) {
    const std::string rest = messages.substr(std::min(messages.find("error: "), messages.size()));
    return rest.substr(0, rest.find('\n'));
}

double mean(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The trace has the screen's checksum on every fiftieth tick.
bool screens_agree(const Play& play, const support::Spectrum& spectrum) {
    const std::string line = play.trace();
    if (line.find(" scr=") == std::string::npos) return true;
    return line.ends_with(fmt::format("{:08x}", crc32(0, spectrum.screen().data(), support::Spectrum::screen_size)));
}

/// Gives the busy T-states of the ticks of each kind.
Result<std::map<char, std::vector<double>>> play_tape(const Trial& trial, Play& play, support::Spectrum& spectrum,
                                                      Figures& profile) {
    const auto is_profiled = [&](std::size_t tick) {
        return trial.profiled_kind != 0 && tick < trial.ticks &&
               (tick >= trial.kinds.size() || trial.kinds[tick] == trial.profiled_kind);
    };
    std::map<char, std::vector<double>> busy;
    if (!spectrum.run_tick()) return failure("the tape never starts: " + spectrum.whereabouts());
    while (play.status() == Status::waiting) play.advance(0);
    for (std::size_t tick = 0; tick < trial.ticks; ++tick) {
        if (!screens_agree(play, spectrum)) return failure(fmt::format("the screens differ at tick {}", tick));
        if (is_profiled(tick) && (tick == 0 || !is_profiled(tick - 1))) spectrum.start_profile();
        const support::Counters before = spectrum.counters();
        if (!spectrum.run_tick(trial.keys.at(tick)) || play.step(trial.keys.at(tick)) != Status::at_tick) {
            return failure(fmt::format("tick {} never ends: {}", tick, spectrum.whereabouts()));
        }
        const support::Counters spent = spectrum.counters() - before;
        const char guess = spent.frames <= most_ordinary_frames ? ordinary_tick : ' ';
        busy[tick < trial.kinds.size() ? trial.kinds[tick] : guess].push_back(static_cast<double>(spent.busy));
        if (!is_profiled(tick) || is_profiled(tick + 1)) continue;
        for (const auto& [symbol, cycles] : spectrum.profile()) profile[symbol] += static_cast<double>(cycles);
    }
    for (auto& [symbol, cycles] : profile)
        cycles /= std::max(1.0, static_cast<double>(busy[trial.profiled_kind].size()));
    return busy;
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
    auto busy = play_tape(trial, play, spectrum, result.profile);
    if (!busy) return failure(busy.error());
    result.figures["vm"] = vm_over_emulator(trial, *tape);
    const std::size_t real_waits = plain->file.size() - std::min(plain->file.size(), tape->file.size());
    result.figures["bytes"] = static_cast<double>(spectrum.footprint() + real_waits);
    if (const std::vector<double>& ticks = (*busy)[ordinary_tick]; !ticks.empty()) {
        result.figures["tick"] = mean(ticks);
        result.figures["worst"] = *std::max_element(ticks.begin(), ticks.end());
    }
    if (const std::vector<double>& ticks = (*busy)[room_tick]; !ticks.empty()) result.figures["room"] = mean(ticks);
    return result;
}

}  // namespace pulo::bench
