#pragma once

#include "base/files.hpp"
#include "front/model/program.hpp"

namespace pulo::front {

/// Parses a file and all that it uses, unless the program has them already. False if one could not be read.
bool load(Program& program, FileId first, File::Realm realm, Files& files);

/// Loads `lib/core`, which every game has.
void load_core(Program& program, Files& files);

}  // namespace pulo::front
