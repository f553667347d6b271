// Times every command, libpulo, the player, the web page and the solver. Arguments choose among those five parts.
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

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

/// In a process of its own, since the peak memory of each program that it starts begins at its parent's size.
bool succeeds_apart(void (*work)(const Scratch&), const Scratch& here) {
    const pid_t child = fork();
    if (child == 0) {
        try {
            work(here);
        } catch (const std::exception& failure) {
            std::fprintf(stderr, "%s\n", failure.what());
            _exit(1);
        }
        _exit(0);
    }
    int status = 1;
    waitpid(child, &status, 0);
    return status == 0;
}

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
    if (!succeeds_apart(write_inputs, here)) return 1;
    for (const auto& part : parts) {
        if (!chosen.empty() && !is_chosen(part)) continue;
        if (!succeeds_apart(part.second, here)) return 1;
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
