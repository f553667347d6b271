#include "targets/gb/header.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "base/table.hpp"
#include "targets/machine/title.hpp"

namespace pulo::targets::gb {
namespace {

/// The boot ROM compares these with its own copy, and stops if they differ.
constexpr std::uint8_t boot_check[] = {
    0xCE, 0xED, 0x66, 0x66, 0xCC, 0x0D, 0x00, 0x0B, 0x03, 0x73, 0x00, 0x83, 0x00, 0x0C, 0x00, 0x0D,
    0x00, 0x08, 0x11, 0x1F, 0x88, 0x89, 0x00, 0x0E, 0xDC, 0xCC, 0x6E, 0xE6, 0xDD, 0xDD, 0xD9, 0x99,
    0xBB, 0xBB, 0x67, 0x63, 0x6E, 0x0E, 0xEC, 0xCC, 0xDD, 0xDC, 0x99, 0x9F, 0xBB, 0xB9, 0x33, 0x3E,
};

enum Field : std::uint16_t {
    title_field = 0x134,
    colour_field = 0x143,
    type_field = 0x147,
    ram_size_field = 0x149,
    destination_field = 0x14A,
    header_checksum_field = 0x14D,
    global_checksum_field = 0x14E,
};

constexpr std::uint8_t colour_and_original = 0x80;
constexpr std::uint8_t one_ram_bank = 2;
constexpr std::uint8_t outside_japan = 1;
/// By `CartridgeRam`: a bare ROM, then the MBC1 with RAM, then that with a battery.
constexpr std::uint8_t cartridge_types[] = {0x00, 0x02, 0x03};

std::string ascii_capitals(std::string_view title) {
    std::string letters;
    for (const char c : plain_title(title)) {
        if (c <= '_') letters += c;
        if (c >= 'a' && c <= 'z') letters += static_cast<char>(c - 'a' + 'A');
    }
    return letters;
}

}  // namespace

void write_header(Bytes& cartridge, std::string_view title, CartridgeRam ram) {
    const auto start = cartridge.begin();
    std::fill(start + header_begin, start + header_end, 0);
    std::copy(std::begin(boot_check), std::end(boot_check), start + header_begin);
    const std::string letters = ascii_capitals(title).substr(0, colour_field - title_field);
    std::copy(letters.begin(), letters.end(), start + title_field);
    cartridge[colour_field] = colour_and_original;
    cartridge[type_field] = cartridge_types[index(ram)];
    cartridge[ram_size_field] = ram == CartridgeRam::none ? 0 : one_ram_bank;
    cartridge[destination_field] = outside_japan;

    const int checked = header_checksum_field - title_field;
    cartridge[header_checksum_field] =
        low_byte(-std::accumulate(start + title_field, start + header_checksum_field, checked));
    const int sum = std::accumulate(start, cartridge.end(), 0);
    cartridge[global_checksum_field] = high_byte(sum);
    cartridge[global_checksum_field + 1] = low_byte(sum);
}

}  // namespace pulo::targets::gb
