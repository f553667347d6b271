#include <CLI/CLI.hpp>

#include "report.hpp"

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): a benchmark may end that way
    pulo::bench::Request request;
    CLI::App app("Measures the tapes that Pulo builds from MPAGD games. docs/mpagd.md describes the files.");
    app.add_option("folder", request.folder, "The .agd games")->required()->check(CLI::ExistingDirectory);
    app.add_option("--baseline", request.baseline, "MPAGD's own figures, to give ratios")->check(CLI::ExistingFile);
    app.add_option("--kinds", request.kinds, "Which of each game's ticks draw a room or wait")
        ->check(CLI::ExistingFile);
    app.add_option("--keys", request.keys, "A .keys file to play")->check(CLI::ExistingFile);
    app.add_option("--ticks", request.ticks, "How long to play each game")->check(CLI::PositiveNumber);
    app.add_option("--every", request.every, "Take every Nth game")->check(CLI::PositiveNumber);
    app.add_option("--profile", request.profile, "Show where the time goes")
        ->check(CLI::IsMember({"tick", "worst", "room"}));
    CLI11_PARSE(app, count, arguments);
    return pulo::bench::report(request);
}
