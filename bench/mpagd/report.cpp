#include "report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>

#include "measure.hpp"

namespace pulo::bench {
namespace {

using Row = std::vector<std::string>;

/// Each figure, and the column of the baseline table that holds MPAGD's.
constexpr std::array<std::pair<const char*, const char*>, 7> columns{{{"bytes", "total"},
                                                                      {"tick", "busy_mean"},
                                                                      {"worst", "busy_worst"},
                                                                      {"room", "room_mean"},
                                                                      {"vm", ""},
                                                                      {"start_ms", ""},
                                                                      {"build_ms", ""}}};

/// The rows of a tab-separated file, by their first cells.
std::map<std::string, Row> read_table(const std::string& path) {
    std::map<std::string, Row> rows;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        std::istringstream cells(line);
        Row row;
        for (std::string cell; std::getline(cells, cell, '\t');) row.push_back(cell);
        if (!row.empty()) rows[row[0]] = row;
    }
    return rows;
}

/// MPAGD's own figures. A game or a cell that the table lacks gives 0.
class Baseline {
public:
    explicit Baseline(const std::string& path) : rows_(read_table(path)), header_(rows_["file"]) {}

    double figure(const std::string& game, std::string_view column) const {
        const auto row = rows_.find(game);
        const auto place =
            static_cast<std::size_t>(std::find(header_.begin(), header_.end(), column) - header_.begin());
        return row == rows_.end() || place >= row->second.size() ? 0 : std::strtod(row->second[place].c_str(), nullptr);
    }

private:
    std::map<std::string, Row> rows_;
    Row header_;
};

/// A player who wanders, and presses fire now and then. It is the same on every run.
Replay wandering_keys(std::size_t ticks) {
    constexpr std::array<Keys, 8> choices{
        key::right, key::left, key::up, key::down, key::right | key::jump, key::left | key::jump, key::jump, key::one};
    constexpr unsigned longest_press = 25;
    std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): runs must repeat
    Replay keys;
    while (keys.length() < ticks) {
        const Keys held = choices[random() % choices.size()];
        keys.add(held, 2 + random() % longest_press);
    }
    return keys;
}

std::vector<std::string> choose_games(const Request& request, const Baseline& baseline) {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(request.folder)) {
        const std::string name = entry.path().filename().string();
        const bool is_listed = request.baseline.empty() || baseline.figure(name, "headline") != 0;
        if (extension_of(name) == ".agd" && is_listed) names.insert(name);
    }
    std::vector<std::string> chosen;
    std::size_t place = 0;
    for (const std::string& name : names) {
        if (place++ % request.every == 0) chosen.push_back(name);
    }
    return chosen;
}

void print_row(const std::string& name, const Figures& figures) {
    fmt::print("{}", name);
    for (const auto& [column, peer] : columns) {
        const auto found = figures.find(column);
        const double value = found == figures.end() ? 0 : found->second;
        fmt::print("\t{}", value == 0 ? "-" : fmt::format("{:.{}f}", value, value < 10 ? 3 : 0));
    }
    fmt::print("\n");
    std::fflush(stdout);
}

Figures geometric_means(const std::vector<Measurement>& games) {
    Figures logarithms;
    Figures counts;
    for (const Measurement& game : games) {
        for (const auto& [column, value] : game.figures) {
            logarithms[column] += std::log(value);
            counts[column] += 1;
        }
    }
    for (auto& [column, value] : logarithms) value = std::exp(value / counts[column]);
    return logarithms;
}

/// Each game counts the same, as it does in a geometric mean.
void print_profile(const std::vector<Measurement>& games) {
    constexpr double least_shown = 0.2;
    Figures shares;
    double all = 0;
    for (const Measurement& game : games) {
        double total = 0;
        for (const auto& [symbol, cycles] : game.profile) total += cycles;
        for (const auto& [symbol, cycles] : game.profile) shares[symbol] += cycles / total;
        all += total > 0 ? 1 : 0;
    }
    std::multimap<double, std::string, std::greater<>> ranked;
    for (const auto& [symbol, share] : shares) ranked.emplace(100 * share / all, symbol);
    fmt::print("\npercent\tsymbol\n");
    for (const auto& [percent, symbol] : ranked) {
        if (percent >= least_shown) fmt::print("{:.1f}\t{}\n", percent, symbol);
    }
}

}  // namespace

int report(const Request& request) {
    const Outcome<Replay> keys =
        request.keys.empty() ? Outcome<Replay>{wandering_keys(request.ticks)} : Replay::load(request.keys);
    fmt::print(stderr, "{}", keys.messages);
    if (!keys) return 1;
    const Baseline baseline(request.baseline);
    const std::map<std::string, Row> kinds = read_table(request.kinds);
    const std::vector<std::string> names = choose_games(request, baseline);
    std::vector<Measurement> games;
    fmt::print("game\tbytes\ttick\tworst\troom\tvm\tstart_ms\tbuild_ms\n");
    for (const std::string& name : names) {
        const Trial trial{request.folder + "/" + name, *keys, request.ticks,
                          kinds.contains(name) ? kinds.at(name).back() : "", request.profile};
        Result<Measurement> game = measure(trial);
        if (!game) {
            fmt::print("{}\tfailed: {}\n", name, game.error());
            continue;
        }
        for (const auto& [column, peer] : columns) {
            const double theirs = baseline.figure(name, peer);
            if (theirs > 0 && game->figures.contains(column)) game->figures[column] /= theirs;
        }
        print_row(name, game->figures);
        games.push_back(std::move(*game));
    }
    print_row(fmt::format("geometric mean of {} of {}", games.size(), names.size()), geometric_means(games));
    if (!request.profile.empty()) print_profile(games);
    return games.empty() || games.size() < names.size() ? 1 : 0;
}

}  // namespace pulo::bench
