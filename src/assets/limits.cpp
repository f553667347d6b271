#include "assets/limits.hpp"

#include <fmt/core.h>

namespace pulo::assets {

Result<void> check_picture_size(std::int64_t width, std::int64_t height) {
    if (width <= 0 || height <= 0) return failure(fmt::format("it is {} by {} pixels, so it is empty", width, height));
    if (width <= longest_picture_side && height <= longest_picture_side && width * height <= most_picture_pixels) {
        return {};
    }
    return failure(fmt::format("it is {} by {} pixels, and the limit is {} on a side and {} in all; make it smaller",
                               width, height, longest_picture_side, most_picture_pixels));
}

}  // namespace pulo::assets
