#include "assets/scene/trim.hpp"

namespace pulo::assets {
namespace {

/// The least rectangle that holds what any machine shows.
Rectangle drawn_part(const Art& art) {
    Rectangle part;
    for (const Image& image : art.pixels()) {
        for (int y = 0; y < image.height; ++y) {
            for (int x = 0; x < image.width; ++x) {
                if (image.at(x, y).alpha != 0) part = united(part, {x, y, 1, 1});
            }
        }
    }
    return part;
}

}  // namespace

Result<std::vector<Pose>> trim(const Frames& frames, std::span<const int> chosen) {
    std::vector<Pose> poses;
    const auto [canvas_width, canvas_height] = frames.size;
    if (canvas_width <= largest_frame && canvas_height <= largest_frame) {
        for (const int frame : chosen) poses.push_back({frames[frame]});
        return poses;
    }
    std::vector<Rectangle> parts;
    int ground = 1;
    for (int frame = 0; frame < frames.count(); ++frame)
        ground = std::max(ground, parts.emplace_back(drawn_part(frames[frame])).bottom());

    const int middle = canvas_width / 2;
    Size size{2, 1};
    for (const int frame : chosen) {
        const Rectangle part = parts[static_cast<std::size_t>(frame)];
        if (part.empty()) continue;
        const bool is_in_reach = std::abs(part.x + part.width / 2 - middle) <= 3 * largest_frame;  // a shift is a byte
        if (part.width > largest_frame || ground - part.y > largest_frame || !is_in_reach) {
            return failure(fmt::format("frame {} needs {} by {} pixels", frame, is_in_reach ? part.width : canvas_width,
                                       ground - part.y));
        }
        const int centred_width = 2 * std::max(middle - part.x, part.right() - middle);
        size = {std::clamp(centred_width, size.width, largest_frame), std::max(size.height, ground - part.y)};
    }
    for (const int frame : chosen) {
        const Rectangle part = parts[static_cast<std::size_t>(frame)];
        const int centred = middle - size.width / 2;
        const int left = part.empty() ? centred : std::clamp(centred, part.right() - size.width, part.x);
        poses.push_back({frames[frame].cropped({left, ground - size.height, size.width, size.height}), left - centred});
    }
    return poses;
}

}  // namespace pulo::assets
