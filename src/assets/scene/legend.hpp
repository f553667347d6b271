#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "assets/scene/plan.hpp"

namespace pulo::assets {

/// What something in a map stands for: a tile, a kind of actor, or nothing.
struct Meaning {
    TileId tile = TileId::none;
    std::uint8_t kind = 0;
};

/// A level's legend. Its texts are characters of a drawn map, Tiled's classes and layers, or the numbers of tiles.
class Legend {
public:
    Legend(const Stage& stage, const front::Member& level);

    std::optional<Meaning> find(const std::string& text) const;
    /// By an entry such as "0-16, 20", or "cave: 3" for one tileset alone.
    std::optional<Meaning> find_number(std::int64_t tile, std::string_view tileset = "") const;
    /// By the legend, or else the tile or actor of that name, in any case.
    std::optional<Meaning> find_class(const std::string& name) const;

    std::vector<std::string> texts() const;
    /// All that `find_class` knows.
    std::vector<std::string> classes() const;

private:
    struct Range {
        std::string tileset;
        std::int64_t first = 0;
        std::int64_t last = 0;
        Meaning meaning;
    };
    void add_ranges(std::string_view text, Meaning meaning);

    std::map<std::string, Meaning> entries_;
    std::map<std::string, Meaning> members_;
    std::map<std::string, Meaning> members_in_lower_case_;
    std::vector<Range> ranges_;
};

}  // namespace pulo::assets
