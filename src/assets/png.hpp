#pragma once

#include <string>
#include <string_view>

#include "assets/image.hpp"
#include "base/files.hpp"

namespace pulo::assets {

bool is_png(std::string_view file);

/// Reads a PNG of any depth and colour type. Gamma and colour profiles are ignored, as editors of pixel art do, so
/// one picture gives the same pixels however it was saved. A reason reads well after "cannot read 'cat.png': ".
Result<Image> read_png(std::string_view file);

/// The bytes of an 8-bit RGBA PNG. The image must not be empty.
std::string write_png(const Image& image);

}  // namespace pulo::assets
