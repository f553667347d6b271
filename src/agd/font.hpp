// The characters of a font. MPAGD's have ASCII, and Pulo's may go on to the end of Latin-1.
#pragma once

#include "agd/facts.hpp"

namespace pulo::agd {

inline constexpr char32_t first_beyond_ascii = 0x80;
inline constexpr char32_t no_break_space = 0xA0;
inline constexpr char32_t first_beyond_latin1 = 0x100;
inline constexpr std::size_t mpagd_font_bytes = std::size_t{first_beyond_ascii - ' '} * cell_side;

constexpr bool fits_a_font(char32_t character) {
    return (character >= ' ' && character < first_beyond_ascii) ||
           (character >= no_break_space && character < first_beyond_latin1);
}

/// Where a character lies in a font's picture.
constexpr assets::Rectangle font_cell(char32_t character) { return sheet_cell(character - ' '); }

/// The picture of Pulo's own letters. Its first pixel is paper.
assets::Image own_font();

}  // namespace pulo::agd
