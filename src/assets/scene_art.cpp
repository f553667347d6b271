#include "assets/scene_art.hpp"

#include <fmt/core.h>

namespace pulo::assets {

std::string Origin::describe(int across, int down) const {
    return file.empty() ? "the background" : fmt::format("'{}' at {}, {}", file, x + across, y + down);
}

}  // namespace pulo::assets
