#include "agd/pack/packing.hpp"

#include <algorithm>

#include "assets/png.hpp"
#include "base/table.hpp"

namespace pulo::agd {

const front::Setting& Packing::setting(std::string_view name) const { return catalogue.settings.find(name)->second; }

const std::vector<front::Member>& Packing::members(std::string_view family) const {
    return catalogue.families.find(family)->second;
}

bool Packing::uses(std::initializer_list<std::string_view> names) const {
    return std::any_of(names.begin(), names.end(),
                       [&](std::string_view name) { return catalogue.names.contains(name); });
}

assets::Image Packing::read_picture(const front::Setting& path) {
    const std::string resolved = resolve_path(sources[path.span.file].path, path.text);
    const auto image = files.read(resolved).and_then(assets::read_png);
    if (!image) diagnostics.error(path.span, "{}", explain_unreadable(files, resolved, image.error()));
    return image.value_or(assets::Image());
}

std::vector<const front::Setting*> Packing::by_number(std::string_view list) {
    constexpr std::size_t highest = most_things - 1;
    std::vector<const front::Setting*> result;
    for (const front::Setting& record : setting(list).items) {
        const std::size_t number = byte_of(record.items[0]);
        if (number > highest || (number < result.size() && result[number] != nullptr)) {
            diagnostics.error(record.items[0].span, "each {} needs a number of its own, from 0 to {}; change this one",
                              list, highest);
            continue;
        }
        result.resize(std::max(result.size(), number + 1));
        result[number] = &record;
    }
    return result;
}

void Packing::warn_of_missing(std::string_view thing, std::size_t number, std::string_view effect, Span span) {
    if (!is_fresh)
        diagnostics.warning(span, "there is no {} {}, so {}; add it, or choose another", thing, number, effect);
}

bool Packing::has_room_for(std::size_t bytes, std::string_view things, Span span) {
    constexpr std::size_t most = 0xFFFF;
    if (bytes > most)
        diagnostics.error(span, "the game's {} take over {} bytes when packed; remove some", things, most);
    return bytes <= most;
}

void Packing::narrowest_table(std::string_view name, const std::vector<int>& numbers) {
    const bool fits = std::all_of(numbers.begin(), numbers.end(), [](int number) { return number <= 0xFF; });
    out.table(name, fits ? "u8" : "u16", numbers);
}

std::vector<std::string_view> split_rows(std::string_view text) {
    std::vector<std::string_view> rows;
    while (!text.empty()) {
        rows.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(text.size(), rows.back().size() + 1));
    }
    return rows;
}

Bytes ink_bits(const assets::Image& image, assets::Rectangle part, assets::Colour paper) {
    const assets::Image pixels = image.cropped(part);
    Bytes bits(pixels.pixels.size() / 8);
    for (std::size_t at = 0; at < pixels.pixels.size(); ++at) {
        if (pixels.pixels[at].is_solid() && pixels.pixels[at] != paper) bits[at / 8] |= low_byte(0x80 >> at % 8);
    }
    return bits;
}

assets::Colour paper_of(const assets::Image& image) {
    const bool opaque = std::all_of(image.pixels.begin(), image.pixels.end(),
                                    [](const assets::Colour& pixel) { return pixel.is_solid(); });
    return opaque ? assets::rgb(0) : assets::Colour();
}

}  // namespace pulo::agd
