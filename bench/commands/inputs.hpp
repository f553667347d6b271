// Games and art of any size, made from a fixed seed, so that nothing in Pulo has been tuned to them.
#pragma once

#include <string>

#include "support/scratch.hpp"

namespace pulo::bench {

/// A platformer with so many kinds of actor, levels and functions. It is the folder `name`.
void write_platformer(const support::Scratch& where, const std::string& name, int kinds, int levels, int functions);

/// An MPAGD game with so many rooms, sprite images and lines of script.
std::string mpagd_game(int rooms, int images, int lines);

/// A Tiled map of 8-pixel tiles, and its tileset's picture.
void write_tiled_map(const support::Scratch& where, const std::string& name, int side);

/// A PNG in four colours, of which the first may be transparent.
std::string noise_picture(int width, int height, bool transparent, unsigned seed);

/// A `.keys` file that changes its keys every few ticks, and never pauses.
std::string restless_keys(int ticks);

}  // namespace pulo::bench
