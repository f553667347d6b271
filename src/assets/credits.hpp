// Says whose bytes a packed table holds, so that a size report can name the user's own pictures, levels and tunes.
// A credit is a comment on the line above the table, such as `// for levels: 130 Meadow`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "assets/pulo_text.hpp"
#include "assets/scene_art.hpp"

namespace pulo::assets {

struct Credit {
    std::string part;
    std::string name;
    std::size_t weight = 0;  ///< the table's bytes are shared out in proportion to this
};

/// For the next table that is written.
void credit(PuloText& text, const Credit& asset);

/// Credits each file with its pixels.
void credit_files(PuloText& text, const std::string& part, std::span<const Art> drawings, Target target);

/// The credits of the table whose declaration starts on the line that holds `position`.
std::vector<Credit> read_credits(std::string_view text, std::size_t position);

}  // namespace pulo::assets
