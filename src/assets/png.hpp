#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "assets/image.hpp"
#include "base/files.hpp"

namespace pulo::assets {

bool is_png(std::string_view file);

/// Reads a PNG of any depth and colour type. Gamma and colour profiles are ignored, as editors of pixel art do, so
/// one picture gives the same pixels however it was saved. A reason reads well after "cannot read 'cat.png': ".
Result<Image> read_png(std::string_view file);

/// The bytes of a PNG, with a palette if it has few colours. The image must not be empty.
std::string write_png(const Image& image);

/// Gives `rows` whole rows of a picture, from `top` down.
using Bands = std::function<Image(int top, int rows)>;

/// How many rows are asked for at a time.
int band_height(int width);

/// The same for a picture that is never held whole.
std::string write_png(int width, int height, const Bands& bands);

}  // namespace pulo::assets
