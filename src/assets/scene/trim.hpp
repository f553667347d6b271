#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "assets/scene/stage.hpp"

namespace pulo::assets {

/// A frame as it is drawn.
struct Pose {
    Art art;
    int shift = 0;  ///< how far its middle is to the right of its canvas's
};

class Trimmer {
public:
    /// The chosen frames, all of one size. On a canvas larger than `largest_frame` they lose their blank margins, and
    /// stand on the lowest pixel of any frame in the file. A failure says which frame is still too large.
    Result<std::vector<Pose>> trim(const Frames& frames, std::span<const int> chosen);

private:
    const std::vector<Rectangle>& drawn_parts(const Frames& frames);

    /// By a file's art and the size of its frames, since many pictures may share one file.
    std::map<std::tuple<const Art*, int, int>, std::vector<Rectangle>> drawn_parts_;
};

}  // namespace pulo::assets
