// `pulo play` in a real window: how soon it shows a game or an edit, and what it costs while it plays.
#include <fmt/core.h>

#include <ctime>

#include "inputs.hpp"
#include "parts.hpp"
#include "support/desktop.hpp"

namespace pulo::bench {
namespace {

using support::Desktop;

double cpu_seconds_of(const support::Process& process) {
    clockid_t clock{};
    timespec used{};
    if (clock_getcpuclockid(process.id(), &clock) != 0 || clock_gettime(clock, &used) != 0) return 0;
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

/// From the saving of a source file to a changed pixel on the X server's screen. The edit prints a heart, or none.
std::string time_reloads(const Scratch& here, const Desktop& desktop, const support::Process& player,
                         const std::string& name) {
    const std::string file = main_file_of(name);
    const std::string text = here.read(file);
    // The middle of the last character of the HUD, at twice its size.
    const auto mark = [&] { return desktop.pixel(Desktop::width / 2 + 2 * 75, Desktop::height / 2 + 2 * 67); };
    std::vector<double> times;
    std::vector<double> cpu_times;
    for (int edit = 0; edit < 6; ++edit) {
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

/// The desktop is black, and every game shows something else on this slope through its middle.
bool shows_anything(const Desktop& desktop) {
    constexpr int reach = 60;
    for (int at = -reach; at < reach; at += 3) {
        if (desktop.pixel(Desktop::width / 2 + at, Desktop::height / 2 + at) != 0) return true;
    }
    return false;
}

void time_window(const Scratch& here, const std::string& name) {
    const Desktop desktop;
    const std::string keys = here.has(name + "/demo.keys") ? name + "/demo.keys" : "play.keys";
    const Clock::time_point launch = Clock::now();
    support::Process player(
        {command_of(fmt::format("play {} --keys {}", name, keys)), here.folder(), desktop.environment()});
    if (!support::eventually([&] { return shows_anything(desktop); }, std::chrono::milliseconds(1))) {
        throw std::runtime_error(name + " did not start\n" + player.errors());
    }
    const double start_milliseconds = milliseconds_since(launch);

    std::this_thread::sleep_for(std::chrono::seconds(2));
    const double before = cpu_seconds_of(player);
    const Clock::time_point start = Clock::now();
    std::this_thread::sleep_for(std::chrono::seconds(3));
    const double share = (cpu_seconds_of(player) - before) * 1000 / milliseconds_since(start);
    const std::string reloads = name.ends_with(".agd") ? "-\t-" : time_reloads(here, desktop, player, name);
    fmt::print("{}\t{:.0f}\t{:.1f}\t{}\t{}\n", name, start_milliseconds, 100 * share, reloads,
               player.stop().peak_kilobytes / 1024);
}

}  // namespace

void time_player(const Scratch& here) {
    fmt::print("player\tstart_ms\tcpu_percent\treload_ms\treload_cpu_ms\tpeak_mb\n");
    for (const char* name : {"crates", "walker", "runner", "large", "huge", "medium.agd", "huge.agd"})
        time_window(here, name);
}

}  // namespace pulo::bench
