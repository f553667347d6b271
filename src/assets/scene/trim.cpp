#include "assets/scene/trim.hpp"

namespace pulo::assets {

const std::vector<Rectangle>& Trimmer::drawn_parts(const Frames& frames) {
    const auto [entry, is_new] = drawn_parts_.try_emplace({frames.whole, frames.size.width, frames.size.height});
    for (int frame = 0; is_new && frame < frames.count(); ++frame) entry->second.push_back(frames.drawn_part(frame));
    return entry->second;
}

Result<std::vector<Pose>> Trimmer::trim(const Frames& frames, std::span<const int> chosen) {
    std::vector<Pose> poses;
    const auto [canvas_width, canvas_height] = frames.size;
    if (canvas_width <= largest_frame && canvas_height <= largest_frame) {
        for (const int frame : chosen) poses.push_back({frames[frame]});
        return poses;
    }
    const std::vector<Rectangle>& parts = drawn_parts(frames);
    int ground = 1;
    for (const Rectangle part : parts) ground = std::max(ground, part.bottom());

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
        // In two steps, so that nothing comes from the frame beside it.
        const Rectangle place = frames.place_of(frame);
        const Rectangle wanted{place.x + left, place.y + ground - size.height, size.width, size.height};
        const Rectangle own = overlap(wanted, place);
        const Art art =
            frames.whole->cropped(own).cropped({wanted.x - own.x, wanted.y - own.y, size.width, size.height});
        poses.push_back({art, left - centred});
    }
    return poses;
}

}  // namespace pulo::assets
