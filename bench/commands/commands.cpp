// Each command of the `pulo` program, from its start to its end.
#include <fmt/core.h>

#include "inputs.hpp"
#include "parts.hpp"
#include "support/process.hpp"

namespace pulo::bench {
namespace {

constexpr int command_repeats = 3;
constexpr double longest_repeated_milliseconds = 2000;

using Names = std::vector<std::string>;

struct Row {
    std::string command;
    Names inputs;
    std::string options;
    int status = 0;
};

std::vector<Row> command_rows() {
    const Names fitting{"small", "medium", "small.agd", "medium.agd"};
    const std::string playing = "--keys play.keys --ticks ";
    return {
        {"--version", {""}},
        {"new", {"out"}},
        {"reference", {"man"}},
        {"check", all_games()},
        {"run", fitting, playing + "100000"},
        {"run", {"large", "huge", "large.agd", "huge.agd"}, playing + "1000"},
        {"run", {"medium"}, playing + "100000 --watch score,Hero.x"},
        {"run", {"small"}, "--keys huge.keys"},
        {"run", {"medium", "medium.agd"}, playing + "1000 --gif out"},
        {"run", {"medium"}, playing + "1000 --gif out --scale 4"},
        {"run", {"medium"}, playing + "1000 --wav out"},
        {"run", {"medium"}, playing + "100000 --wav out"},
        {"build", fitting, "--target zx -o out/game"},
        {"build", {"small", "medium"}, "--target gb -o out/game"},
        {"build", {"huge", "huge.agd"}, "--target zx -o out/too-big", 1},
        {"build", {"huge"}, "--target gb -o out/too-big", 1},
        {"build", all_games(), "--target web -o out/game"},
        {"import", {"small.agd", "medium.agd", "large.agd", "huge.agd"}, "-o out"},
        {"preview", {"small.png", "large.png", "huge.png", "small.tmx", "large.tmx", "huge.tmx"}, "-o out"},
        {"preview", {"large.png", "huge.png"}, "--target zx -o out"},
        {"preview", {"large.png", "huge.png"}, "--target gb -o out"},
        {"solve", {"small", "medium", "large", "huge"}, "--until score>=3 -o out"},
        // Last, because reading its output swells this process, and so the peaks of its later children.
        {"run", {"medium.agd"}, playing + "100000 --trace"},
    };
}

/// The fastest of a few runs, since all that can disturb one makes it slower.
void time_command(const Scratch& here, const Row& row, const std::string& input) {
    const std::string line = fmt::format("{} {} {}", row.command, input, row.options);
    double fastest = 0;
    support::Finished best;
    for (int run = 0; run < command_repeats && fastest < longest_repeated_milliseconds; ++run) {
        std::filesystem::remove_all(here.path("out"));
        const Clock::time_point start = Clock::now();
        support::Finished finished = support::run_to_end({command_of(line), here.folder()});
        const double taken = milliseconds_since(start);
        if (finished.status != row.status) throw std::runtime_error(line + "\n" + finished.errors);
        if (run > 0 && taken >= fastest) continue;
        fastest = taken;
        best = std::move(finished);
    }
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(here.path(main_file_of(input)), error);
    fmt::print("{}\t{}\t{:.0f}\t{:.0f}\t{}\n", line, error ? 0 : (bytes + 999) / 1000, fastest, best.cpu_seconds * 1000,
               best.peak_kilobytes / 1024);
}

}  // namespace

void time_commands(const Scratch& here) {
    fmt::print("command\tinput_kb\tms\tcpu_ms\tpeak_mb\n");
    for (const Row& row : command_rows()) {
        for (const std::string& input : row.inputs) time_command(here, row, input);
    }
}

}  // namespace pulo::bench
