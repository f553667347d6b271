// Sorts rows into bands: rows of one size that share their indices, and so may as well share a low address byte.
#pragma once

#include "codegen/data/layout.hpp"

namespace pulo::codegen {

struct Band {
    std::vector<std::size_t> rows;  ///< in the order that most often makes `inc h` or `dec h` enough
    // Against a band at any other offset.
    float gain_at_start = 0;
    float gain_at_end = 0;
    float gain_together = 0;  ///< against each row on its own
};

/// Every one of `rows` goes into one band, of at most `longest` rows.
std::vector<Band> form_bands(const ir::Module& module, const Layout& layout, const Traffic& traffic,
                             const std::vector<std::size_t>& rows, std::size_t longest);

}  // namespace pulo::codegen
