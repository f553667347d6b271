#include "targets/gb/objects.hpp"

#include "targets/gb/palettes.hpp"

namespace pulo::targets::gb {
namespace {

using assets::cell_size;
using assets::Image;

constexpr std::size_t colours_in_an_object = 3;
constexpr std::size_t most_layers = 2;

std::size_t layers_for(const Object& part) {
    return (colours_in(part.image).size() + colours_in_an_object - 1) / colours_in_an_object;
}

bool is_clear(const Image& frame, assets::Rectangle area) { return colours_in(frame.cropped(area)).empty(); }

/// On the frame's own grid, or else starting each band and each part at the first pixel that it has to show.
std::vector<Object> cut(const Image& frame, bool trims) {
    std::vector<Object> parts;
    for (int y = 0; y < frame.height; y += object_height) {
        while (trims && y < frame.height && is_clear(frame, {0, y, frame.width, 1})) ++y;
        for (int x = 0; x < frame.width; x += cell_size) {
            while (trims && x < frame.width && is_clear(frame, {x, y, 1, object_height})) ++x;
            const assets::Rectangle area{x, y, cell_size, object_height};
            if (!is_clear(frame, area)) parts.push_back({x, y, frame.cropped(area)});
        }
    }
    return parts;
}

/// Whether it is impossible, and then how many objects it takes.
std::pair<bool, std::size_t> cost_of_cut(const std::vector<Object>& parts) {
    std::pair<bool, std::size_t> cost;
    for (const Object& part : parts) {
        cost.first |= layers_for(part) > most_layers;
        cost.second += layers_for(part);
    }
    return cost;
}

/// The same colours always split the same way, so that parts can share palettes.
void add_layers(const Object& part, std::vector<Object>& objects) {
    const ColourSet colours = colours_in(part.image);
    for (std::size_t layer = 0; layer < layers_for(part); ++layer) {
        for (assets::Colour& pixel : objects.emplace_back(part).image.pixels) {
            const auto rank = static_cast<std::size_t>(std::distance(colours.begin(), colours.find(pixel)));
            if (rank / colours_in_an_object != layer) pixel = {};
        }
    }
}

}  // namespace

std::vector<Object> cut_into_objects(const Image& frame, const assets::Origin& origin, Diagnostics& diagnostics) {
    const std::vector<Object> on_grid = cut(frame, false);
    const std::vector<Object> trimmed = cut(frame, true);
    std::vector<Object> objects;
    for (const Object& part : cost_of_cut(trimmed) < cost_of_cut(on_grid) ? trimmed : on_grid) {
        if (layers_for(part) <= most_layers) {
            add_layers(part, objects);
            continue;
        }
        diagnostics.error(
            origin.span,
            "the 8x16 pixels of {} have {} colours, and a Game Boy sprite can have {} there ({} is best); "
            "use fewer, or draw a copy for the Game Boy with a name that ends in .gb.png",
            origin.describe(part.x, part.y), colours_in(part.image).size(), most_layers * colours_in_an_object,
            colours_in_an_object);
        break;
    }
    if (objects.empty()) objects.push_back({0, 0, Image(cell_size, object_height)});
    return objects;
}

}  // namespace pulo::targets::gb
