// The parts of the reader of maps.
#pragma once

#include "assets/limits.hpp"
#include "assets/tiled/element.hpp"
#include "assets/tiled/map.hpp"

namespace pulo::assets::tiled {

/// Opens a game's files within the limits, gives the values of attributes, and reports those that are wrong.
class Reading {
public:
    explicit Reading(Gallery& files) : gallery(files), limits_(files.diagnostics()) {}

    template <class... Arguments>
    void refuse(const Element& element, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        gallery.diagnostics().error(element.span, format, std::forward<Arguments>(arguments)...);
        failed = true;
    }

    /// The top element of a file, which must be called `kind`.
    std::optional<Element> open(const std::string& path, Span wanted_at, std::string_view kind);

    /// Counts bytes that were read or copied for `span`. False, with an error, if the game's maps now hold too many.
    bool afford(Span span, std::size_t bytes);

    /// A text that is short enough to be copied freely.
    std::string name(const Element& element, std::string_view attribute);
    std::string class_of(const Element& element);
    /// Adds the element's properties, in place of any with the same names.
    void add_properties(const Element& element, Properties& properties);
    double number(const Element& element, std::string_view attribute, double usual = 0);
    int whole(const Element& element, std::string_view attribute, int usual = 0);
    /// A whole number of at least `least`.
    int size(const Element& element, std::string_view attribute, int least);
    std::uint32_t id(const Element& element, std::string_view attribute);
    std::optional<Colour> colour(const Element& element, std::string_view attribute);
    /// From the element's child `image`.
    PictureFile picture(const Element& element);

    Gallery& gallery;
    bool failed = false;  ///< in the map that is being read
    std::int64_t places_left = most_map_places;

private:
    TreeLimits limits_;
    std::size_t bytes_ = 0;
};

bool truth(const Element& element, std::string_view attribute, bool usual = false);

/// The tile with this global id among some tilesets.
Tile find_tile(const TilesetsById& tilesets, std::uint32_t gid);

Tileset read_tileset(Reading& reading, const Element& element);

/// Fills in a layer's `places` and `gids`.
void read_layer_tiles(Reading& reading, const Element& element, bool is_infinite, Layer& layer);

}  // namespace pulo::assets::tiled
