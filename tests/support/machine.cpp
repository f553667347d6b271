#include "support/machine.hpp"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace pulo::support {
namespace {

using NamesByAddress = std::map<std::uint16_t, std::string>;

NamesByAddress by_address(const Symbols& symbols) {
    NamesByAddress names{{0, "(start)"}};
    for (const auto& [name, address] : symbols) names[address] = name;
    return names;
}

const NamesByAddress::value_type& symbol_before(const NamesByAddress& names, std::uint16_t address) {
    return *std::prev(names.upper_bound(address));
}

}  // namespace

Symbols parse_symbols(std::string_view text) {
    Symbols symbols;
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line.substr(0, line.find(';')));
        std::string place;
        std::string name;
        if (words >> place >> name) symbols[name] = low_word(std::stoi(place.substr(place.find(':') + 1), nullptr, 16));
    }
    return symbols;
}

bool Screenshot::save_png(const std::string& path) const {
    Bytes channels;
    for (const std::uint32_t pixel : pixels) {
        channels.insert(channels.end(), {low_byte(pixel >> 16), high_byte(pixel), low_byte(pixel)});
    }
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(width),
                    .height = static_cast<png_uint_32>(height),
                    .format = PNG_FORMAT_RGB};
    return png_image_write_to_file(&image, path.c_str(), 0, channels.data(), 0, nullptr) != 0;
}

bool Machine::run_to(std::string_view symbol, unsigned patience) {
    return run(address_of(symbol), counters_.frames + patience);
}

bool Machine::run_tick(Keys keys, unsigned patience) {
    hold(keys);
    return run_to("tick", patience);
}

void Machine::run_frames(unsigned count) { run(nowhere, counters_.frames + count); }

std::uint16_t Machine::address_of(std::string_view symbol) const {
    const auto found = symbols_.find(symbol);
    if (found == symbols_.end()) throw std::out_of_range(fmt::format("there is no symbol '{}'", symbol));
    return found->second;
}

Bytes Machine::read(std::string_view symbol, std::size_t length) const {
    Bytes bytes(length);
    std::uint16_t address = address_of(symbol);
    for (std::uint8_t& byte : bytes) byte = peek(address++);
    return bytes;
}

std::uint16_t Machine::read_word(std::string_view symbol) const {
    const Bytes bytes = read(symbol, 2);
    return low_word(bytes[0] | bytes[1] << 8);
}

std::string Machine::whereabouts() const {
    const NamesByAddress names = by_address(symbols_);
    const auto& [address, name] = symbol_before(names, program_counter());
    return fmt::format("{}+{} in frame {}{}{}", name, program_counter() - address, counters_.frames,
                       crash_.empty() ? "" : ": ", crash_);
}

void Machine::start_profile() { cycles_at_.assign(0x10000, 0); }

std::vector<ProfileEntry> Machine::profile() const {
    const NamesByAddress names = by_address(symbols_);
    std::vector<ProfileEntry> entries;
    for (std::size_t address = 0; address < cycles_at_.size(); ++address) {
        if (cycles_at_[address] == 0) continue;
        const std::string& name = symbol_before(names, static_cast<std::uint16_t>(address)).second;
        if (entries.empty() || entries.back().symbol != name) entries.push_back({name});
        entries.back().cycles += cycles_at_[address];
    }
    std::stable_sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.cycles > b.cycles; });
    return entries;
}

std::string Machine::describe_profile(std::size_t lines, std::uint64_t ticks) const {
    std::vector<ProfileEntry> entries = profile();
    entries.resize(std::min(lines, entries.size()));
    std::string text;
    for (const auto& [symbol, cycles] : entries) text += fmt::format("{:>9} {}\n", cycles / ticks, symbol);
    return text;
}

}  // namespace pulo::support
