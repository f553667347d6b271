// What a map's layers draw, and where, by the rules of Tiled's own renderer.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "assets/tiled/map.hpp"

namespace pulo::assets::tiled {

/// One picture, laid down once.
struct Stamp {
    const Art* art = nullptr;  ///< flipped, scaled and tinted, but not yet faded by its layer's opacity
    Rectangle area;            ///< in the map's pixels
    Tile tile;                 ///< none, in a layer that is a picture
    Rectangle place;           ///< of a tile, in the map's pixels
};

class Stamper {
public:
    Stamper(const Map& map, Gallery& gallery) : map_(map), gallery_(gallery) {}

    /// Whether something could not be drawn, which has then been reported.
    bool failed() const { return failed_; }

    /// Gives false to stop.
    using Take = std::function<bool(const Stamp&)>;

    /// Calls `take`, from the back, with each stamp of a layer of tiles or a picture that may show within `area`.
    void each_stamp(const Layer& layer, Rectangle area, const Take& take);
    /// The places that it looks through for that.
    Rectangle places_near(const Layer& layer, Rectangle area);

    /// The stamp of a tile object, whose art is null after an error.
    Stamp stamp_of(const Layer& layer, const Object& object);

private:
    /// The stamps of a layer's tiles, by global id, for a place whose bottom left corner is at 0, 0.
    struct Kit {
        std::unordered_map<std::uint32_t, Stamp> stamps;
        Rectangle reach;  ///< holds them all
    };

    /// Says where a tile is used, for a message.
    using Where = std::function<std::string()>;

    static void each_copy(const Layer& layer, const Art& picture, Rectangle area, const Take& take);
    const Kit& kit_for(const Layer& layer);
    Stamp make_stamp(const Layer& layer, Tile tile, Rectangle box, Span span, const Where& where);
    std::optional<Art> cut(Tile tile, Span span, const Where& where);
    const Art* picture_of(const Layer& layer);
    const Art* load(const PictureFile& file);
    const Art* keep(Art art, const Layer& layer);
    bool afford(std::int64_t pixels, Span span);

    const Map& map_;
    Gallery& gallery_;
    std::map<const Layer*, Kit> kits_;
    std::map<const Layer*, const Art*> pictures_;
    std::deque<Art> kept_;
    std::int64_t pixels_kept_ = 0;
    bool failed_ = false;
};

}  // namespace pulo::assets::tiled
