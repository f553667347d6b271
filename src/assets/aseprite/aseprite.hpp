#pragma once

#include <string_view>

#include "assets/sheet.hpp"
#include "base/files.hpp"

namespace pulo::assets::aseprite {

bool is_aseprite(std::string_view file);

/// The frames of an .ase or .aseprite file with their visible layers merged, their times and the tags. A reason reads
/// well after "cannot read 'cat.ase': ".
Result<Sheet> read(std::string_view file);

}  // namespace pulo::assets::aseprite
