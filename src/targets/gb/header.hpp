// The cartridge header, which the console checks before it starts a game.
#pragma once

#include <string_view>

#include "base/bytes.hpp"

namespace pulo::targets::gb {

/// The header follows the four bytes of code at which a cartridge starts.
constexpr std::uint16_t header_begin = 0x104;
constexpr std::uint16_t header_end = 0x150;
constexpr std::size_t cartridge_size = 0x8000;

enum class CartridgeRam { none, plain, with_battery };

/// Fills in the header of an otherwise finished cartridge. The title is UTF-8.
void write_header(Bytes& cartridge, std::string_view title, CartridgeRam ram);

}  // namespace pulo::targets::gb
