#pragma once

#include "agd/write/page.hpp"

namespace pulo::agd {

/// Writes each event that does anything as a handler, followed by its list of data.
void write_events(const Game& game, const std::vector<std::string>& message_names, Page& page);

}  // namespace pulo::agd
