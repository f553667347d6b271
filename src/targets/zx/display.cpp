#include "targets/zx/display.hpp"

#include <algorithm>
#include <bit>

#include "assets/spectrum_colour.hpp"

namespace pulo::targets::zx {
namespace {

constexpr int lowest_bright_level = 230;
constexpr int highest_black_level = 84;
constexpr int highest_black_grey = 100;
constexpr unsigned bright_bit = 0x40;

}  // namespace

assets::Colour colour_of(Shade shade) { return assets::spectrum_colour(static_cast<int>(shade.hue), shade.bright); }

Shade shade_of(assets::Colour colour) {
    const auto [least, most] = std::minmax({int{colour.red}, int{colour.green}, int{colour.blue}});
    const bool bright = most >= lowest_bright_level;
    const bool is_grey = (most - least) * 10 < most * (bright ? 3 : 4);
    if (most <= (is_grey ? highest_black_grey : highest_black_level)) return {};
    if (is_grey) return {Hue::white, bright};

    // A light colour is tinted by less than a dark one: the same mixture is orange, or else brown.
    const int middle = least + (most - least) * (bright ? 4 : 5) / 10;
    const auto gun = [&](int level, Hue primary) { return level > middle ? static_cast<unsigned>(primary) : 0; };
    return {static_cast<Hue>(gun(colour.red, Hue::red) | gun(colour.green, Hue::green) | gun(colour.blue, Hue::blue)),
            bright};
}

bool is_spectrum_colour(assets::Colour colour) {
    const auto is_off_or_on = [](std::uint8_t level) { return level < 24 || level >= 176; };
    return is_off_or_on(colour.red) && is_off_or_on(colour.green) && is_off_or_on(colour.blue);
}

Cell Cell::of(const Grid<Hue>& pixels, bool bright) {
    Cell cell{.ink = Hue::black, .paper = Hue::white, .bright = bright};
    for (const auto& row : pixels) {
        cell.ink = std::max(cell.ink, *std::max_element(row.begin(), row.end()));
        cell.paper = std::min(cell.paper, *std::min_element(row.begin(), row.end()));
    }
    if (cell.ink == Hue::black) return {};
    if (cell.ink == cell.paper) {
        if (is_dark(cell.paper)) {
            cell.ink = Hue::white;
        } else {
            cell.paper = Hue::black;
        }
    }
    for (std::size_t y = 0; y < size; ++y) {
        for (const Hue hue : pixels[y]) cell.rows[y] = static_cast<std::uint8_t>(cell.rows[y] * 2 + (hue == cell.ink));
    }
    return cell;
}

int Cell::ink_pixels() const {
    int count = 0;
    for (const std::uint8_t row : rows) count += std::popcount(row);
    return count;
}

std::uint8_t Cell::attribute() const {
    return static_cast<std::uint8_t>((bright ? bright_bit : 0) | static_cast<unsigned>(paper) << 3 |
                                     static_cast<unsigned>(ink));
}

assets::Image Cell::image() const {
    assets::Image result(size, size);
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) result.at(x, y) = colour_of({hue_at(x, y), bright});
    }
    return result;
}

int Tally::hues() const {
    return static_cast<int>(std::count_if(votes_.begin(), votes_.end(), [](int votes) { return votes > 0; }));
}

Hue Tally::winner(Hue if_none) const {
    const auto best = std::max_element(votes_.rbegin(), votes_.rend());
    return *best == 0 ? if_none : static_cast<Hue>(votes_.rend() - best - 1);
}

}  // namespace pulo::targets::zx
