#include "targets/gb/look.hpp"

#include <algorithm>

#include "targets/gb/objects.hpp"
#include "targets/gb/palettes.hpp"

namespace pulo::targets::gb {
namespace {

using assets::cell_size;
using assets::Colour;
using assets::Image;

constexpr int tile_shades = 4;
constexpr int sprite_shades = 3;
constexpr int dark_middle = 100;  // in brightness
constexpr Colour greys[] = {assets::rgb(0xFFFFFF), assets::rgb(0xAAAAAA), assets::rgb(0x555555), assets::rgb(0)};

bool check_tile(const Image& tile, const assets::Origin& origin, int x, int y, Diagnostics& diagnostics) {
    const std::size_t colours = colours_in(tile).size();
    if (colours <= tile_shades) return true;
    diagnostics.error(
        origin.span,
        "the 8x8 pixels of {} have {} colours, counting any background that shows through, and a Game Boy "
        "tile can have {}; use fewer, or draw a copy for the Game Boy with a name that ends in .gb.png",
        origin.describe(x, y), colours, tile_shades);
    return false;
}

/// A wall must stand out from the sky beside it, even if no one cell holds both.
void add_edges_between_cells(const assets::SceneArt& art, const std::vector<Image>& cells, GreyChooser& chooser) {
    std::set<std::pair<std::uint8_t, std::uint8_t>> beside;
    std::set<std::pair<std::uint8_t, std::uint8_t>> above;
    for (const assets::CellMap& level : art.levels) {
        const auto columns = static_cast<std::size_t>(level.columns);
        for (std::size_t n = 0; n < level.cells.size(); ++n) {
            if (n % columns > 0) beside.emplace(level.cells[n - 1], level.cells[n]);
            if (n >= columns) above.emplace(level.cells[n - columns], level.cells[n]);
        }
    }
    for (int n = 0; n < cell_size; ++n) {
        for (const auto& [left, right] : beside)
            chooser.add_edge(cells[left].at(cell_size - 1, n), cells[right].at(0, n));
        for (const auto& [top, bottom] : above)
            chooser.add_edge(cells[top].at(n, cell_size - 1), cells[bottom].at(n, 0));
    }
}

/// Gives the colour that is mostly behind things, which need not be the game's `background` if maps cover that.
Colour shade_cells(const assets::SceneArt& art, Scene& scene) {
    std::vector<std::size_t> uses(scene.cells.size());
    for (const assets::CellMap& level : art.levels) {
        for (const std::uint8_t cell : level.cells) ++uses[cell];
    }
    GreyChooser chooser;
    std::size_t commonest_plain = 0;
    for (std::size_t n = 1; n < scene.cells.size(); ++n) {
        chooser.add(scene.cells[n]);
        if (uses[n] > uses[commonest_plain] && colours_in(scene.cells[n]).size() == 1) commonest_plain = n;
    }
    if (uses[0] > 0 || commonest_plain == 0) chooser.add(scene.cells[0]);
    add_edges_between_cells(art, scene.cells, chooser);
    const Colour background = scene.cells[commonest_plain].at(0, 0);
    chooser.background = background;
    scene.cell_greys = chooser.choose(tile_shades);
    for (const Colour unseen : colours_in(scene.cells[0])) {
        scene.cell_greys.emplace(unseen, (255 - unseen.brightness()) * tile_shades / 256);
    }
    return background;
}

/// The middle grey is never the one that is `behind` the sprite.
SpriteShades choose_sprite_shades(const GreyChooser& chooser, int behind) {
    SpriteShades chosen{chooser.choose(sprite_shades, behind == 0)};
    int sum = 0;
    int count = 0;
    for (const auto& [colour, shade] : chosen.shades) {
        if (shade != 1) continue;
        sum += colour.brightness();
        ++count;
    }
    chosen.has_dark_middle = behind == 1 || (behind != 2 && sum < count * dark_middle);
    return chosen;
}

/// Frames whose colours are all among those of another share its greys, so that an animation does not flash.
void shade_frames(std::vector<Frame>& frames, int behind) {
    std::vector<ColourSet> sets;
    sets.reserve(frames.size());
    for (const Frame& frame : frames) sets.push_back(colours_in(frame.image));
    std::map<ColourSet, std::vector<Frame*>> families;
    for (std::size_t n = 0; n < frames.size(); ++n) {
        const ColourSet* widest = &sets[n];
        for (const ColourSet& set : sets) {
            const bool is_wider = set.size() > widest->size();
            if (is_wider && std::includes(set.begin(), set.end(), sets[n].begin(), sets[n].end())) widest = &set;
        }
        families[*widest].push_back(&frames[n]);
    }
    for (const auto& [colours, members] : families) {
        GreyChooser chooser;
        for (const Frame* const frame : members) chooser.add(frame->image);
        const SpriteShades chosen = choose_sprite_shades(chooser, behind);
        for (Frame* const frame : members) frame->greys = chosen;
    }
}

Image in_greys(Image image, const Shades& shades) {
    for (Colour& pixel : image.pixels) {
        if (pixel.is_solid()) pixel = greys[shades.at(pixel)];
    }
    return image;
}

Image in_greys(const Image& image, const SpriteShades& sprite) {
    Shades shades = sprite.shades;
    for (auto& [colour, shade] : shades) {
        if (shade == 2 || (shade == 1 && sprite.has_dark_middle)) ++shade;
    }
    return in_greys(image, shades);
}

/// A map or a set of tiles may have holes too, but is seldom so plain, or such a low strip.
bool looks_like_sprites(const Image& image) {
    const std::size_t most_colours = image.height <= assets::largest_frame ? 2 * sprite_shades : sprite_shades;
    const bool has_holes = std::find(image.pixels.begin(), image.pixels.end(), Colour{}) != image.pixels.end();
    return has_holes && colours_in(image).size() <= most_colours;
}

}  // namespace

Scene convert_scene(const assets::SceneArt& art, Diagnostics& diagnostics) {
    Scene scene;
    for (const assets::Art& cell : art.cells) {
        const assets::Drawing& drawing = cell.on(Target::gb);
        Image image = in_console_colours(drawing.image);
        if (!check_tile(image, drawing.origin, 0, 0, diagnostics)) image = Image(cell_size, cell_size, image.at(0, 0));
        scene.cells.push_back(std::move(image));
    }
    const Colour background = shade_cells(art, scene);

    for (const assets::Art& frame : art.frames) {
        const assets::Drawing& drawing = frame.on(Target::gb);
        const Image image = in_console_colours(drawing.image);
        scene.frames.push_back({image, cut_into_objects(image, drawing.origin, diagnostics)});
    }
    shade_frames(scene.frames, scene.cell_greys.at(background));
    return scene;
}

assets::SceneArt as_shown(const assets::SceneArt& art, Diagnostics& diagnostics) {
    const Scene scene = convert_scene(art, diagnostics);
    assets::SceneArt shown = art;
    for (std::size_t n = 0; n < art.cells.size(); ++n)
        shown.cells[n].common.image = in_greys(scene.cells[n], scene.cell_greys);
    for (std::size_t n = 0; n < art.frames.size(); ++n) {
        shown.frames[n].common.image = in_greys(scene.frames[n].image, scene.frames[n].greys);
    }
    shown.background = shown.cells[0].common.image.at(0, 0);
    shown.text_ink = greys[0];
    shown.text_paper = greys[tile_shades - 1];
    return shown;
}

Image as_shown(const assets::Art& art, Diagnostics& diagnostics) {
    const assets::Drawing& drawing = art.on(Target::gb);
    Image image = in_console_colours(drawing.image);
    const bool is_sprites = looks_like_sprites(image);
    if (is_sprites) cut_into_objects(image, drawing.origin, diagnostics);
    for (int y = 0; y < image.height && !is_sprites; y += cell_size) {
        for (int x = 0; x < image.width && !diagnostics.is_full(); x += cell_size) {
            check_tile(image.cropped({x, y, cell_size, cell_size}), drawing.origin, x, y, diagnostics);
        }
    }
    if (diagnostics.has_errors()) return image;
    GreyChooser chooser;
    chooser.add(image);
    return is_sprites ? in_greys(image, choose_sprite_shades(chooser, 0))
                      : in_greys(image, chooser.choose(tile_shades));
}

}  // namespace pulo::targets::gb
