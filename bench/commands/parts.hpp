// The parts of the benchmark. Each prints one table, and finds the files of `write_inputs` in its folder.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "support/scratch.hpp"

namespace pulo::bench {

using support::Scratch;

void time_commands(const Scratch& here);
void time_library(const Scratch& here);
void time_player(const Scratch& here);
void time_page(const Scratch& here);
void time_solver(const Scratch& here);

using Clock = std::chrono::steady_clock;

double milliseconds_since(Clock::time_point start);
double median(std::vector<double> values);

/// The `pulo` program, and the words of the line.
std::vector<std::string> command_of(const std::string& line);

}  // namespace pulo::bench
