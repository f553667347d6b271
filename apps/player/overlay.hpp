// What the player draws over the game.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "player/window.hpp"
#include "pulo/inspection.hpp"

namespace pulo::player {

/// Errors or a fault at the top, with a line of advice below them.
void draw_trouble(Window& window, const std::string& messages, const std::string& advice);

/// A few words at the bottom.
void draw_notice(Window& window, const std::string& notice);

void draw_help(Window& window, const std::vector<std::pair<std::string, std::string>>& rows);

/// Tile kinds, hitboxes, crowded lines, and the fields of the actor under the mouse.
void draw_inspector(Window& window, const Inspection& inspection);

}  // namespace pulo::player
