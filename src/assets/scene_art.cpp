#include "assets/scene_art.hpp"

#include <fmt/core.h>

namespace pulo::assets {

std::string Origin::describe(int across, int down) const {
    return file.empty() ? "the background" : fmt::format("'{}' at {}, {}", file, x + across, y + down);
}

Art Art::cropped(Rectangle part) const {
    const auto crop = [&](const Drawing& whole) {
        const Origin& from = whole.origin;
        return Drawing{whole.image.cropped(part), {from.span, from.file, from.x + part.x, from.y + part.y}};
    };
    Art result{crop(common)};
    if (zx) result.zx = crop(*zx);
    if (gb) result.gb = crop(*gb);
    return result;
}

std::array<Image, 3> Art::pixels() const { return {common.image, on(Target::zx).image, on(Target::gb).image}; }

}  // namespace pulo::assets
