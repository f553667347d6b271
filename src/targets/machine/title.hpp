#pragma once

#include <string>
#include <string_view>

namespace pulo::targets {

/// A title as a tape or a cartridge can hold it: its letters lose their accents, and all else but ASCII is left out.
std::string plain_title(std::string_view utf8);

}  // namespace pulo::targets
