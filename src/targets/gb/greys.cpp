#include "targets/gb/greys.hpp"

#include <algorithm>
#include <cmath>

#include "targets/gb/palettes.hpp"

namespace pulo::targets::gb {
namespace {

using assets::Colour;

/// A lost pixel of edge costs as much as this many pixels that are one shade off.
constexpr double edge_weight = 6;
/// The same where the edge is against the background, since a whole shape may then be lost.
constexpr double silhouette_weight = 24;
/// Colours that are closer than this lose less when they merge.
constexpr double plain_difference = 90;
/// The same for a pixel that has the background's shade, but not its colour.
constexpr double background_weight = 0.6;
/// A background as bright as this is white, which on the console's dim screen lets the rest stand out.
constexpr int light_background = 150;
constexpr double immovable = 1e9;
constexpr int most_rounds = 20;

struct Neighbour {
    std::size_t swatch;
    double weight;
};

struct Swatch {
    Colour colour;
    double area = 0;
    double ideal = 0;    ///< the shade that its brightness asks for
    double outline = 0;  ///< what it loses by being white
    std::vector<Neighbour> neighbours;
};

using Choice = std::vector<int>;

double cost_of_shade(const std::vector<Swatch>& swatches, const Choice& choice, std::size_t n, int shade) {
    const Swatch& swatch = swatches[n];
    double cost = swatch.area * (shade - swatch.ideal) * (shade - swatch.ideal) + (shade == 0 ? swatch.outline : 0);
    for (const auto& [other, weight] : swatch.neighbours) {
        const double reversal = (choice[other] - shade) * (swatch.ideal - swatches[other].ideal);
        cost += choice[other] == shade ? weight : weight * std::max(2 * reversal, 0.0);
    }
    return cost;
}

/// Changes one colour at a time while that helps, and gives the cost that is left.
double improve(const std::vector<Swatch>& swatches, Choice& choice, int shades) {
    double total = 0;
    bool changed = true;
    for (int round = 0; changed && round < most_rounds; ++round) {
        changed = false;
        total = 0;
        for (std::size_t n = 0; n < swatches.size(); ++n) {
            double least = cost_of_shade(swatches, choice, n, choice[n]);
            for (int shade = 0; shade < shades; ++shade) {
                const double cost = cost_of_shade(swatches, choice, n, shade);
                if (cost >= least) continue;
                least = cost;
                choice[n] = shade;
                changed = true;
            }
            total += least;
        }
    }
    return total;
}

/// From the lightest to the darkest, with their ideals spread over all the shades.
std::vector<Swatch> make_swatches(const std::map<Colour, int>& areas, int shades, std::optional<Colour> background) {
    std::vector<Swatch> swatches;
    swatches.reserve(areas.size());
    for (const auto& [colour, area] : areas) swatches.push_back({colour, static_cast<double>(area)});
    std::stable_sort(swatches.begin(), swatches.end(),
                     [](const Swatch& a, const Swatch& b) { return a.colour.brightness() > b.colour.brightness(); });
    if (swatches.empty()) return swatches;

    int lightest = swatches.front().colour.brightness();
    int darkest = swatches.back().colour.brightness();
    const bool has_light_background = background && background->brightness() >= light_background;
    if (has_light_background) lightest = background->brightness();
    if (lightest <= darkest) std::tie(lightest, darkest) = std::pair(255, 0);
    for (Swatch& swatch : swatches) {
        const double darkness = std::max(lightest - swatch.colour.brightness(), 0);
        swatch.ideal = darkness / (lightest - darkest) * (shades - 1);
        if (has_light_background && swatch.colour == background) swatch.area = immovable;
    }
    return swatches;
}

void keep_apart(std::vector<Swatch>& swatches, std::size_t one, std::size_t other, double weight) {
    const double difference = std::sqrt(distance_between(swatches[one].colour, swatches[other].colour));
    const double loss = weight * std::min(difference / plain_difference, 1.0);
    swatches[one].neighbours.push_back({other, loss});
    swatches[other].neighbours.push_back({one, loss});
}

}  // namespace

void GreyChooser::add(const assets::Image& image) {
    const auto pixel = [&](int x, int y) { return image.contains(x, y) ? image.at(x, y) : Colour{}; };
    for (int y = -1; y < image.height; ++y) {
        int run = 0;
        for (int x = -1; x < image.width; ++x) {
            const Colour here = pixel(x, y);
            const Colour next = pixel(x + 1, y);
            add_edge(here, next);
            add_edge(here, pixel(x, y + 1));
            ++run;
            if (here == next) continue;
            if (here.is_solid()) areas_[here] += run;
            run = 0;
        }
    }
}

void GreyChooser::add_edge(Colour one, Colour other) {
    if (one != other) ++edges_[std::minmax(one, other)];
}

Shades GreyChooser::choose(int shades, bool keep_off_white) const {
    std::vector<Swatch> swatches = make_swatches(areas_, shades, background);
    std::map<Colour, std::size_t> places;
    for (const Swatch& swatch : swatches) places.emplace(swatch.colour, places.size());
    for (const auto& [pair, length] : edges_) {
        const auto [one, other] = pair;
        const double weight = one == background || other == background ? silhouette_weight : edge_weight;
        if (one.is_solid()) keep_apart(swatches, places.at(one), places.at(other), weight * length);
        if (!one.is_solid() && keep_off_white) swatches[places.at(other)].outline = edge_weight * length;
    }
    for (const auto& [colour, area] : areas_) {
        if (!background || colour == background) continue;
        keep_apart(swatches, places.at(colour), places.at(*background), background_weight * area);
    }

    Choice best;
    double least = 0;
    for (const double bias : {0.5, 0.2, 0.8}) {
        Choice choice;
        for (const Swatch& swatch : swatches) choice.push_back(static_cast<int>(swatch.ideal + bias));
        const double cost = improve(swatches, choice, shades);
        if (best.empty() || cost < least) std::tie(best, least) = std::pair(choice, cost);
    }
    // Art with a colour for each shade was drawn for this machine, and keeps them all.
    const bool fits_exactly = std::ssize(swatches) == shades;
    Shades chosen;
    for (const auto& [colour, place] : places) {
        chosen[colour] = static_cast<std::uint8_t>(fits_exactly ? static_cast<int>(place) : best[place]);
    }
    return chosen;
}

}  // namespace pulo::targets::gb
