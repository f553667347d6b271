#include "targets/zx/look.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "assets/paint.hpp"

namespace pulo::targets::zx {
namespace {

using assets::Art;
using assets::Colour;
using assets::Image;

/// On black nothing clashes with the sky and sprites keep their colours, which is worth more than a likeness.
Shade default_shade(Colour background) { return is_spectrum_colour(background) ? shade_of(background) : Shade{}; }

Cell convert_checked(const Art& art, const Background& background, Diagnostics& diagnostics) {
    const assets::Drawing& drawing = art.on(Target::zx);
    const std::optional<Tally> hues = art.has_own(Target::zx) ? own_hues(drawing.image, background) : std::nullopt;
    if (hues && hues->hues() > 2) {
        diagnostics.error(drawing.origin.span,
                          "the 8x8 pixels of {} have {} colours, counting what shows through them, and a Spectrum has "
                          "room for 2; repaint them with 2",
                          drawing.origin.describe(), hues->hues());
    }
    return convert_cell(drawing.image, background);
}

void check_sprite(const Art& art, Diagnostics& diagnostics) {
    if (!art.has_own(Target::zx)) return;
    std::optional<Tally> inks = own_hues(art.zx->image, {});
    if (!inks) return;
    inks->strike_out(Hue::black);
    if (inks->hues() <= 1) return;
    diagnostics.error(art.zx->origin.span,
                      "the frame of {} has {} colours besides black, and a Spectrum sprite has room for 1; repaint it "
                      "with one colour and black",
                      art.zx->origin.describe(), inks->hues());
}

/// Frames that one setting names share an ink, so that an animation does not flash. Those drawn for the Spectrum
/// each keep their own.
std::vector<Hue> choose_inks(const std::vector<Art>& frames) {
    const auto group_of = [&](std::size_t id) {
        const Span span = frames[id].common.origin.span;
        return std::tuple(span.file, span.begin, frames[id].has_own(Target::zx) ? id + 1 : 0);
    };
    std::map<decltype(group_of(0)), std::vector<const Image*>> groups;
    for (std::size_t id = 0; id < frames.size(); ++id) groups[group_of(id)].push_back(&frames[id].on(Target::zx).image);
    std::map<decltype(group_of(0)), Hue> chosen;
    for (const auto& [group, images] : groups) chosen[group] = choose_ink(images);

    std::vector<Hue> inks;
    for (std::size_t id = 0; id < frames.size(); ++id) inks.push_back(chosen[group_of(id)]);
    return inks;
}

/// A loading screen has no declared background, so its commonest colour stands in.
Background guess_background(const Image& image) {
    std::map<Colour, int> counts;
    for (const Colour pixel : image.pixels) ++counts[pixel];
    const auto commonest = std::max_element(
        counts.begin(), counts.end(), [](const auto& one, const auto& other) { return one.second < other.second; });
    return commonest == counts.end() ? Background{} : Background{commonest->first, default_shade(commonest->first)};
}

/// Calls `take(x, y, cell)` for each cell of `area`, which may reach beyond the picture.
template <class Take>
void convert_picture(const Art& art, assets::Rectangle area, const Background& background, Diagnostics& diagnostics,
                     Take take) {
    std::map<Image, Cell> converted;
    for (int y = 0; y < area.height; y += Cell::size) {
        for (int x = 0; x < area.width; x += Cell::size) {
            const Art part = art.cropped({area.x + x, area.y + y, Cell::size, Cell::size});
            const auto [entry, is_new] = converted.try_emplace(part.on(Target::zx).image);
            if (is_new) entry->second = convert_checked(part, background, diagnostics);
            take(x, y, entry->second);
        }
    }
}

void replace_drawings(Art& art, Image image) { art = {{std::move(image), art.common.origin}}; }

}  // namespace

Look convert_scene(const assets::SceneArt& art, Diagnostics& diagnostics) {
    Look look{art.spectrum_background ? shade_of(*art.spectrum_background) : default_shade(art.background)};
    for (const Art& cell : art.cells) {
        look.cells.push_back(convert_checked(cell, {art.background, look.background}, diagnostics));
    }
    const std::vector<Hue> inks = choose_inks(art.frames);
    for (std::size_t id = 0; id < art.frames.size(); ++id) {
        check_sprite(art.frames[id], diagnostics);
        look.frames.push_back({convert_sprite(art.frames[id].on(Target::zx).image, look.background), inks[id]});
    }
    return look;
}

Bytes convert_screen(const Art& art, Diagnostics& diagnostics) {
    const auto margin = [](int room) { return room / 2 / Cell::size * Cell::size; };
    const assets::Rectangle area{-margin(screen_width - art.width()), -margin(screen_height - art.height()),
                                 screen_width, screen_height};
    Bytes screen(screen_end - screen_start);
    convert_picture(art, area, guess_background(art.on(Target::zx).image), diagnostics,
                    [&](int x, int y, const Cell& cell) {
                        const auto column = static_cast<std::size_t>(x / Cell::size);
                        const auto row = static_cast<std::size_t>(y / Cell::size);
                        for (std::size_t line = 0; line < Cell::size; ++line) {
                            screen[row / 8 << 11 | line << 8 | row % 8 << 5 | column] = cell.rows[line];
                        }
                        screen[attributes_start - screen_start + row * 32 + column] = cell.attribute();
                    });
    return screen;
}

assets::SceneArt as_shown(const assets::SceneArt& art, Diagnostics& diagnostics) {
    const Look look = convert_scene(art, diagnostics);
    assets::SceneArt shown = art;
    shown.background = colour_of(look.background);
    shown.text_ink = colour_of({Hue::white});
    shown.text_paper = colour_of({Hue::black});
    for (std::size_t id = 0; id < art.cells.size(); ++id) replace_drawings(shown.cells[id], look.cells[id].image());
    for (std::size_t id = 0; id < art.frames.size(); ++id) {
        const auto& [sprite, ink] = look.frames[id];
        const Shade lit = is_dark(look.background.hue) ? Shade{ink, look.background.bright} : look.background;
        replace_drawings(shown.frames[id], sprite.image(lit));
    }
    return shown;
}

Image as_shown(const Art& art, Diagnostics& diagnostics) {
    const Image& image = art.on(Target::zx).image;
    Image shown(image.width, image.height);
    if (!assets::is_opaque(image) && image.height <= assets::largest_frame) {
        for (int x = 0; x < image.width; x += image.height) {
            const Image frame = image.cropped({x, 0, image.height, image.height});
            assets::paint(shown, convert_sprite(frame, {}).image({choose_ink(std::array{&frame})}), x, 0);
        }
        return shown;
    }
    convert_picture(art, {0, 0, image.width, image.height}, {}, diagnostics,
                    [&](int x, int y, const Cell& cell) { assets::paint(shown, cell.image(), x, y); });
    return shown;
}

}  // namespace pulo::targets::zx
