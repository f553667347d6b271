// Between the assets' images and the public `Picture`, whose pixels are laid out alike.
#pragma once

#include "assets/image.hpp"
#include "pulo/media.hpp"

namespace pulo::api {

Picture to_picture(const assets::Image& image);

/// Whether it has pixels, and as many as its size says.
bool is_whole(const Picture& picture);

}  // namespace pulo::api
