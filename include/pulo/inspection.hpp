// What lies behind a game's picture, for debugging tools.
#pragma once

#include <string>
#include <vector>

namespace pulo {

/// In the pixels of `Play::picture`. It may reach outside the picture.
struct Box {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    bool contains(int across, int down) const {
        return across >= x && across < x + width && down >= y && down < y + height;
    }
};

struct Inspection {
    struct Field {
        std::string name;
        std::string value;
    };
    struct Actor {
        std::string kind;
        int slot = 0;
        Box hitbox;
        std::vector<Field> fields;
    };

    enum class TileKind { solid, one_way, ladder, deadly, collectable, other };
    struct Tile {
        TileKind kind = TileKind::other;
        Box box;
    };

    std::vector<Actor> actors;
    std::vector<Tile> tiles;         ///< all that do something
    std::vector<int> crowded_lines;  ///< lines of pixels with more sprites than a Game Boy can show on one
};

}  // namespace pulo
