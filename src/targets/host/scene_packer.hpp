#pragma once

#include <string>

#include "assets/scene_art.hpp"

namespace pulo::targets::host {

/// The tables that `draw_scene` draws from, as Pulo text.
///
/// Each cell and frame is a table of words, `scene_cell_ID` or `scene_frame_ID`: its width, its height, the bits in a
/// colour number, each pixel's number (as many to a word as fit, from the low end), and two words for each colour.
/// `scene_text_colours` is another, of the paper and the ink.
/// `scene_font` has nine bytes for each glyph: its character and its rows.
std::string pack_scene(const assets::SceneArt& art);

}  // namespace pulo::targets::host
