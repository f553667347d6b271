#include "targets/gb/palettes.hpp"

#include <algorithm>

namespace pulo::targets::gb {
namespace {

using assets::Colour;

constexpr std::uint8_t five_bits = 0xF8;
constexpr std::size_t colours_in_a_palette = 4;
constexpr int most_tries = 4000;
constexpr int first_tolerance = 200;

bool covers(const ColourSet& palette, const ColourSet& set) {
    return std::includes(palette.begin(), palette.end(), set.begin(), set.end());
}

/// Packing overlapping sets is NP-hard. This backtracks for a while, trying first the palette that grows least.
class PaletteSearch {
public:
    PaletteSearch(std::vector<ColourSet> sets, std::size_t size) : size_(size) {
        std::stable_sort(sets.begin(), sets.end(), [](const auto& a, const auto& b) { return a.size() > b.size(); });
        for (ColourSet& set : sets) {
            const auto holds_it = [&](const ColourSet& larger) { return covers(larger, set); };
            if (std::none_of(sets_.begin(), sets_.end(), holds_it)) sets_.push_back(std::move(set));
        }
    }

    bool succeeds(std::size_t next = 0) {
        if (next == sets_.size()) return true;
        for (const auto& [growth, palette] : choices(sets_[next])) {
            if (++tries_ > most_tries) return false;
            const ColourSet before = palettes[palette];
            palettes[palette].insert(sets_[next].begin(), sets_[next].end());
            if (succeeds(next + 1)) return true;
            palettes[palette] = before;
            if (growth == 0) break;
        }
        return false;
    }

    std::vector<ColourSet> palettes{palette_count};

private:
    std::set<std::pair<std::size_t, std::size_t>> choices(const ColourSet& set) const {
        std::set<std::pair<std::size_t, std::size_t>> found;
        for (std::size_t n = 0; n < palettes.size(); ++n) {
            const auto is_new = [&](Colour colour) { return !palettes[n].contains(colour); };
            const auto growth = static_cast<std::size_t>(std::count_if(set.begin(), set.end(), is_new));
            if (palettes[n].size() + growth <= size_) found.emplace(growth, n);
            if (palettes[n].empty()) break;
        }
        return found;
    }

    std::vector<ColourSet> sets_;
    std::size_t size_;
    int tries_ = 0;
};

/// Halves the range until it finds a set that does not fit with those before it.
std::size_t find_misfit(const std::vector<ColourSet>& sets, std::size_t size) {
    std::ptrdiff_t fitting = 0;
    for (auto failing = std::ssize(sets); failing - fitting > 1;) {
        const std::ptrdiff_t middle = (fitting + failing) / 2;
        (PaletteSearch({sets.begin(), sets.begin() + middle}, size).succeeds() ? fitting : failing) = middle;
    }
    return static_cast<std::size_t>(fitting);
}

/// Each colour's stand-in: the commonest one that is near enough.
std::map<Colour, Colour> merge_colours(const std::vector<ColourSet>& sets, int tolerance) {
    std::map<Colour, int> uses;
    for (const ColourSet& set : sets) {
        for (const Colour colour : set) ++uses[colour];
    }
    std::vector<std::pair<Colour, int>> order(uses.begin(), uses.end());
    std::stable_sort(order.begin(), order.end(), [](const auto& a, const auto& b) { return a.second > b.second; });

    std::vector<Colour> kept;
    std::map<Colour, Colour> stand_ins;
    for (const auto& entry : order) {
        const auto is_near = [&](Colour other) { return distance_between(entry.first, other) <= tolerance; };
        const auto near = std::find_if(kept.begin(), kept.end(), is_near);
        stand_ins[entry.first] = near == kept.end() ? kept.emplace_back(entry.first) : *near;
    }
    return stand_ins;
}

}  // namespace

Colour in_console_colours(Colour colour) {
    const auto reduce = [](std::uint8_t level) { return static_cast<std::uint8_t>((level & five_bits) | level >> 5); };
    return colour.is_solid() ? Colour{reduce(colour.red), reduce(colour.green), reduce(colour.blue), 255} : Colour{};
}

assets::Image in_console_colours(assets::Image image) {
    for (Colour& pixel : image.pixels) pixel = in_console_colours(pixel);
    return image;
}

ColourSet colours_in(const assets::Image& image) {
    ColourSet colours;
    Colour last;
    for (const Colour pixel : image.pixels) {
        if (pixel != last && pixel.is_solid()) colours.insert(last = pixel);
    }
    return colours;
}

int distance_between(Colour one, Colour other) {
    const int red = one.red - other.red;
    const int green = one.green - other.green;
    const int blue = one.blue - other.blue;
    return (3 * red * red + 4 * green * green + 2 * blue * blue) / 3;
}

Palettes::Palettes(const std::vector<ColourSet>& sets, std::size_t size) {
    for (int tolerance = 0;; tolerance = std::max(first_tolerance, tolerance * 5 / 4)) {
        stand_ins_ = merge_colours(sets, tolerance);
        std::vector<ColourSet> shown(sets.size());
        std::transform(sets.begin(), sets.end(), shown.begin(), [&](const ColourSet& set) { return as_shown(set); });
        PaletteSearch search(std::move(shown), size);
        if (search.succeeds()) {
            palettes_ = std::move(search.palettes);
            return;
        }
        if (!first_misfit) first_misfit = find_misfit(sets, size);
    }
}

ColourSet Palettes::as_shown(const ColourSet& set) const {
    ColourSet shown;
    for (const Colour colour : set) shown.insert(stand_ins_.at(colour));
    return shown;
}

std::uint8_t Palettes::find(const ColourSet& set) const {
    const ColourSet shown = as_shown(set);
    const auto holds_it = [&](const ColourSet& palette) { return covers(palette, shown); };
    return static_cast<std::uint8_t>(std::find_if(palettes_.begin(), palettes_.end(), holds_it) - palettes_.begin());
}

std::uint8_t Palettes::place_of(Colour colour, std::uint8_t palette) const {
    const ColourSet& colours = palettes_[palette];
    return static_cast<std::uint8_t>(std::distance(colours.begin(), colours.find(stand_ins_.at(colour))));
}

std::vector<std::uint16_t> Palettes::words(std::size_t first_place) const {
    std::vector<std::uint16_t> words;
    for (const ColourSet& palette : palettes_) {
        if (palette.empty()) break;
        std::size_t place = words.size() + first_place;
        words.resize(words.size() + colours_in_a_palette);
        for (const Colour colour : palette) {
            words[place++] =
                static_cast<std::uint16_t>(colour.red >> 3 | colour.green >> 3 << 5 | colour.blue >> 3 << 10);
        }
    }
    return words;
}

}  // namespace pulo::targets::gb
