#include "targets/zx/conversion.hpp"

#include <algorithm>

namespace pulo::targets::zx {
namespace {

using assets::Colour;
using assets::Image;

/// Tells a thing's main colour from its outlines and texture.
class Shading {
public:
    /// Pixels count as dark if they have under `percent` of the brightness at `percentile`.
    struct Rule {
        std::size_t percentile = 0;
        int percent = 0;
    };

    Shading(const std::vector<Colour>& pixels, Rule rule) {
        std::vector<int> levels;
        for (const Colour pixel : pixels) {
            if (shade_of(pixel).hue != Hue::black) levels.push_back(pixel.brightness());
        }
        std::sort(levels.begin(), levels.end());
        const bool is_own = std::all_of(pixels.begin(), pixels.end(), is_spectrum_colour);
        if (!levels.empty() && !is_own) threshold_ = levels[levels.size() * rule.percentile / 100] * rule.percent / 100;
        for (const Colour pixel : pixels) {
            if (is_lit(pixel)) lit_.add(shade_of(pixel).hue);
        }
    }

    bool is_lit(Colour pixel) const { return shade_of(pixel).hue != Hue::black && pixel.brightness() >= threshold_; }
    const Tally& lit() const { return lit_; }

private:
    int threshold_ = 0;
    Tally lit_;
};

constexpr Shading::Rule scenery_shading{50, 90};
constexpr Shading::Rule sprite_shading{25, 70};

template <class HueAt>
Cell cell_from(bool bright, HueAt hue_at) {
    Cell::Grid<Hue> hues{};
    for (std::size_t y = 0; y < Cell::size; ++y) {
        for (std::size_t x = 0; x < Cell::size; ++x) hues[y][x] = hue_at(static_cast<int>(x), static_cast<int>(y));
    }
    return Cell::of(hues, bright);
}

Shade shade_in(Colour pixel, const Background& background) {
    return pixel == background.drawn || !pixel.is_solid() ? background.shown : shade_of(pixel);
}

bool is_mostly_bright(const Image& image, const Background& background) {
    int balance = 0;
    for (const Colour pixel : image.pixels) {
        const Shade shade = shade_in(pixel, background);
        if (pixel == background.drawn && shade.hue != Hue::black) return shade.bright;
        if (shade.hue != Hue::black) balance += shade.bright ? 1 : -1;
    }
    return balance >= 0;
}

/// A cell in which the background shows: one hue is left for everything else.
Cell convert_edge(const Image& image, const Shading& shading, const Background& background) {
    const Hue behind = background.shown.hue;
    const Hue fill = shading.lit().winner(Hue::black);
    const auto draw = [&](Hue hue, auto is_drawn) {
        return cell_from(background.shown.bright, [&](int x, int y) {
            const Colour pixel = image.at(x, y);
            return pixel != background.drawn && pixel.is_solid() && is_drawn(pixel) ? hue : behind;
        });
    };
    const auto always = [](Colour) { return true; };
    const auto if_lit = [&](Colour pixel) { return shading.is_lit(pixel); };
    if (!is_dark(behind)) return draw(fill != behind ? fill : Hue::black, always);
    if (fill == Hue::black) {
        // A dark thing would vanish on black, but the rim of a light one in the next cell should.
        constexpr int most_of_a_rim = 16;
        const bool is_rim =
            std::ssize(image.pixels) - std::count(image.pixels.begin(), image.pixels.end(), background.drawn) <=
            most_of_a_rim;
        return draw(behind == Hue::black && !is_rim ? Hue::blue : Hue::black, always);
    }
    return draw(fill != behind ? fill : Hue::cyan, if_lit);
}

/// A cell that the art fills. On black it keeps a black paper, and so never clashes with its neighbours' paper.
Cell convert_middle(const Image& image, const Shading& shading, const Background& background) {
    constexpr int enough_for_second_hue = 16;
    const Hue fill = shading.lit().winner(Hue::black);
    Tally others;
    for (const Colour pixel : image.pixels) others.add(shade_of(pixel).hue);
    others.strike_out(fill);
    const Hue second = others.winner(Hue::black);
    const bool has_two_hues =
        background.shown.hue != Hue::black && second != Hue::black && others.votes(second) >= enough_for_second_hue;
    return cell_from(background.shown.bright, [&](int x, int y) {
        const Colour pixel = image.at(x, y);
        if (!has_two_hues) return shading.is_lit(pixel) ? fill : Hue::black;
        const Hue hue = shade_of(pixel).hue;
        if (hue == fill || hue == second) return hue;
        return shading.is_lit(pixel) ? std::max(fill, second) : std::min(fill, second);
    });
}

std::vector<Colour> solid_pixels(const Image& image) {
    std::vector<Colour> pixels = image.pixels;
    std::erase_if(pixels, [](Colour pixel) { return !pixel.is_solid(); });
    return pixels;
}

bool touches(const Sprite& sprite, int x, int y, Dot dot) {
    return sprite.at(x - 1, y) == dot || sprite.at(x + 1, y) == dot || sprite.at(x, y - 1) == dot ||
           sprite.at(x, y + 1) == dot;
}

}  // namespace

std::optional<Tally> own_hues(const Image& image, const Background& background) {
    Tally hues;
    for (const Colour pixel : image.pixels) {
        if (pixel != background.drawn && !is_spectrum_colour(pixel)) return std::nullopt;
        hues.add(shade_in(pixel, background).hue);
    }
    return hues;
}

Cell convert_cell(const Image& image, const Background& background) {
    const std::optional<Tally> own = own_hues(image, background);
    if (own && own->hues() <= 2) {
        return cell_from(is_mostly_bright(image, background),
                         [&](int x, int y) { return shade_in(image.at(x, y), background).hue; });
    }
    std::vector<Colour> things = solid_pixels(image);
    std::erase(things, background.drawn);
    const Shading shading(things, scenery_shading);
    return things.size() < image.pixels.size() ? convert_edge(image, shading, background)
                                               : convert_middle(image, shading, background);
}

Cell convert_pair(const Cell& left, const Cell& right, int phase, Shade background) {
    const auto cell_at = [&](int x) -> const Cell& { return x + phase < Cell::size ? left : right; };
    const auto hue_at = [&](int x, int y) { return cell_at(x).hue_at((x + phase) % Cell::size, y); };
    const auto is_ink = [&](int x, int y) { return cell_at(x).is_ink((x + phase) % Cell::size, y); };

    Tally all;
    Tally inks;
    Tally papers;
    int brightness = 0;
    for (int y = 0; y < Cell::size; ++y) {
        for (int x = 0; x < Cell::size; ++x) {
            all.add(hue_at(x, y));
            (is_ink(x, y) ? inks : papers).add(hue_at(x, y));
            if (hue_at(x, y) != Hue::black) brightness += cell_at(x).bright ? 1 : -1;
        }
    }
    const bool shows_background = all.votes(background.hue) > 0;
    const bool bright = brightness >= 0;
    if (all.hues() <= 2) return cell_from(bright, hue_at);

    // A wrong colour shows most in the background, so that is the last to give way.
    if (shows_background && !is_dark(background.hue)) {
        all.strike_out(background.hue);
        all.strike_out(Hue::black);
        const Hue other = all.winner(Hue::black);
        return cell_from(bright, [&](int x, int y) { return hue_at(x, y) == background.hue ? background.hue : other; });
    }
    const Hue paper = papers.votes(background.hue) > 0 ? background.hue : papers.winner(Hue::black);
    inks.strike_out(paper);
    const Hue ink = inks.winner(Hue::white);
    return cell_from(bright, [&](int x, int y) { return is_ink(x, y) ? ink : paper; });
}

Dot Sprite::at(int x, int y) const {
    if (x < 0 || y < 0 || x >= width || y >= height) return Dot::clear;
    return dots[static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x)];
}

Image Sprite::image(Shade lit) const {
    Image result(width, height);
    for (std::size_t at = 0; at < dots.size(); ++at) {
        if (dots[at] != Dot::clear) result.pixels[at] = colour_of(dots[at] == Dot::lit ? lit : Shade{});
    }
    return result;
}

Sprite convert_sprite(const Image& image, Shade background) {
    const Shading shading(solid_pixels(image), sprite_shading);
    // A silhouette in black alone would vanish on a dark background.
    const bool is_all_lit = shading.lit().hues() == 0 && is_dark(background.hue);
    Sprite bare{image.width, image.height};
    for (const Colour pixel : image.pixels) {
        bare.dots.push_back(!pixel.is_solid()                     ? Dot::clear
                            : is_all_lit || shading.is_lit(pixel) ? Dot::lit
                                                                  : Dot::dark);
    }

    Sprite rimmed{image.width, image.height};
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const Dot dot = bare.at(x, y);
            const bool is_at_side = x == 0 || y == 0 || x == image.width - 1 || y == image.height - 1;
            const bool is_outer_rim = dot == Dot::clear && touches(bare, x, y, Dot::lit);
            const bool is_inner_rim = dot == Dot::lit && is_at_side && !is_dark(background.hue);
            rimmed.dots.push_back(is_outer_rim || is_inner_rim ? Dot::dark : dot);
        }
    }
    return rimmed;
}

Hue choose_ink(std::span<const Image* const> frames) {
    std::vector<Colour> pixels;
    for (const Image* frame : frames) {
        const std::vector<Colour> solid = solid_pixels(*frame);
        pixels.insert(pixels.end(), solid.begin(), solid.end());
    }
    const Hue commonest = Shading(pixels, sprite_shading).lit().winner(Hue::white);
    return commonest == Hue::blue ? Hue::cyan : commonest;  // blue is too dim to follow
}

}  // namespace pulo::targets::zx
