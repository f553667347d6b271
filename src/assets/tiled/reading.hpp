// The parts of the reader of maps.
#pragma once

#include "assets/tiled/element.hpp"
#include "assets/tiled/map.hpp"

namespace pulo::assets::tiled {

/// Gives the values of attributes, and reports those that are wrong.
class Reading {
public:
    explicit Reading(Gallery& files) : gallery(files) {}

    template <class... Arguments>
    void refuse(const Element& element, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        gallery.diagnostics().error(element.span, format, std::forward<Arguments>(arguments)...);
        failed = true;
    }

    /// The top element of a file, which must be called `name`.
    std::optional<Element> open(const std::string& path, Span wanted_at, std::string_view name);

    double number(const Element& element, std::string_view name, double usual = 0);
    int whole(const Element& element, std::string_view name, int usual = 0);
    /// A whole number of at least `least`.
    int size(const Element& element, std::string_view name, int least);
    std::uint32_t id(const Element& element, std::string_view name);
    std::optional<Colour> colour(const Element& element, std::string_view name);
    /// From the element's child `image`.
    PictureFile picture(const Element& element);

    Gallery& gallery;
    bool failed = false;
};

bool truth(const Element& element, std::string_view name, bool usual = false);
std::string class_of(const Element& element);
/// Adds the element's properties, in place of any with the same names.
void read_properties(const Element& element, Properties& properties);

/// The tile with this global id among some tilesets.
Tile find_tile(const std::map<std::uint32_t, const Tileset*>& tilesets, std::uint32_t gid);

Tileset read_tileset(Reading& reading, const Element& element);

/// Fills in a layer's `places` and `gids`, which may not pass `room`, and takes them from it.
void read_layer_tiles(Reading& reading, const Element& element, bool is_infinite, std::int64_t& room, Layer& layer);

}  // namespace pulo::assets::tiled
