// Times every command, libpulo, the player, the web page and the solver. Arguments choose among those five parts.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "inputs.hpp"
#include "parts.hpp"

namespace pulo::bench {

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

namespace {

int run(const std::vector<std::string>& chosen) {
    const std::pair<std::string, void (*)(const Scratch&)> parts[] = {{"commands", time_commands},
                                                                      {"library", time_library},
                                                                      {"player", time_player},
                                                                      {"page", time_page},
                                                                      {"solver", time_solver}};
    const auto is_chosen = [&](const auto& part) { return std::count(chosen.begin(), chosen.end(), part.first) > 0; };
    if (std::count_if(std::begin(parts), std::end(parts), is_chosen) != std::ssize(chosen)) {
        fmt::print(stderr, "usage: commands [commands] [library] [player] [page] [solver]\n");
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
