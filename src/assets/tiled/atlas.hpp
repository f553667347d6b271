#pragma once

#include <deque>

#include "assets/tiled/reading.hpp"

namespace pulo::assets::tiled {

struct Template {
    Element object;
    TilesetsById tilesets;
    std::size_t bytes = 0;  ///< of its file
};

/// What a game's maps share. It reads each tileset and template once, and holds them.
class Atlas {
public:
    explicit Atlas(Gallery& gallery) : reading(gallery) {}

    /// Those that a map or a template lists.
    TilesetsById tilesets_in(const Element& holder);
    /// Null if the object has none, or if it cannot be read.
    const Template* template_of(const Element& object);

    Reading reading;

private:
    const Tileset* tileset_for(const Element& entry);

    std::deque<Tileset> tilesets_;
    // By path. A file that is wrong has nothing here, and fails each map that names it.
    std::map<std::string, const Tileset*> tileset_files_;
    std::map<std::string, std::optional<Template>> templates_;
};

}  // namespace pulo::assets::tiled
