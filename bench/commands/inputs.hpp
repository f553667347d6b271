// Games and art in several sizes, made from fixed seeds, so that nothing in Pulo has been tuned to them.
//
// A medium game fills much of an 8-bit machine. A large one is longer than any real MPAGD game (240 KB, or 12,000
// lines), and a huge one ten times that. Huge art is also ten times the large.
#pragma once

#include <string>
#include <vector>

#include "support/scratch.hpp"

namespace pulo::bench {

/// Writes all the games, the examples, pictures and maps, and `.keys` files.
void write_inputs(const support::Scratch& where);

/// Pulo games and MPAGD games, each from small to huge.
std::vector<std::string> all_games();

/// "small/game.pulo" for the folder "small", and a file's own name for a file.
std::string main_file_of(const std::string& input);

}  // namespace pulo::bench
