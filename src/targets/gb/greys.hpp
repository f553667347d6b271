// Chooses the original Game Boy's greys for colours.
//
// A colour has one grey wherever it appears. Brightness alone would merge neighbours that differ mostly in hue, and
// shapes would vanish, so the choice weighs each colour's brightness against the edges that it would lose.
#pragma once

#include <map>
#include <optional>

#include "assets/image.hpp"

namespace pulo::targets::gb {

/// 0 is white, and each is darker than the last.
using Shades = std::map<assets::Colour, std::uint8_t>;

class GreyChooser {
public:
    void add(const assets::Image& image);
    /// Notes that two pixels lie side by side. An invisible one stands for whatever is behind a sprite.
    void add_edge(assets::Colour one, assets::Colour other);

    /// With `keep_off_white`, a sprite's outline counts as lost where it is white.
    Shades choose(int shades, bool keep_off_white = false) const;

    /// The colour behind everything, if it is known. It must be in one of the images.
    std::optional<assets::Colour> background;

private:
    std::map<assets::Colour, int> areas_;
    std::map<std::pair<assets::Colour, assets::Colour>, int> edges_;
};

}  // namespace pulo::targets::gb
