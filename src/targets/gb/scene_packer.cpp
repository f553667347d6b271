// Video memory holds 384 tiles. Sprites take them from the start, and can reach the first 256. The map and the font
// take them from the end, and can reach the last 256.
#include "targets/gb/scene_packer.hpp"

#include <algorithm>

#include "assets/credits.hpp"
#include "targets/gb/palettes.hpp"
#include "targets/gb/tiles.hpp"

namespace pulo::targets::gb {
namespace {

using assets::cell_size;
using assets::Colour;
using assets::Image;

constexpr std::size_t video_tiles = 384;
constexpr std::size_t reachable_tiles = 256;
/// A glyph has one plane, so it takes about as many bytes as half of a cell's pixels do.
constexpr std::size_t glyph_weight = 32;
/// The larger of the two stretches of RAM.
constexpr int most_map_bytes = 0x2000;
constexpr int screen_width = 160;
constexpr int page = 256;
constexpr int white = 0;
constexpr int black = 3;
constexpr std::uint8_t second_grey_palette = 0x10;
constexpr std::uint8_t end_of_objects = 0x80;
/// The driver is given a sprite's place plus 32 each way, and the console wants it plus 8 across and 16 down.
constexpr int object_x_bias = 8 - 32;
constexpr int object_y_bias = 16 - 32;

template <class Convert>
Image convert_pixels(Image image, Convert convert) {
    for (Colour& pixel : image.pixels) pixel = pixel.is_solid() ? convert(pixel) : tile_pixel(0, 0);
    return image;
}

Image draw_glyph(const assets::Glyph& glyph, Colour ink, Colour paper) {
    Image image(cell_size, cell_size);
    for (std::size_t n = 0; n < image.pixels.size(); ++n) {
        image.pixels[n] = (glyph.rows[n / cell_size] << n % cell_size & 0x80) != 0 ? ink : paper;
    }
    return image;
}

class ScenePacker {
public:
    ScenePacker(const assets::SceneArt& art, Diagnostics& diagnostics)
        : art_(art), diagnostics_(diagnostics), scene_(convert_scene(art, diagnostics)) {}

    std::string run() {
        pack_map_and_font();
        pack_sprites();
        return text_.text();
    }

private:
    void warn_of_palettes(const assets::Origin& origin, std::string_view what, int size) {
        diagnostics_.warning(
            origin.span,
            "with {}, the {} need more than the Game Boy Color's {} palettes of {} colours, so similar "
            "colours will look the same there; to avoid that, let more of them share their colours",
            origin.describe(), what, palette_count, size);
    }

    void pack_map_and_font() {
        std::vector<ColourSet> sets = {{ink_, paper_}};
        for (const Image& cell : scene_.cells) sets.push_back(colours_in(cell));
        const Palettes palettes(sets, 4);
        if (palettes.first_misfit)
            warn_of_palettes(art_.cells[*palettes.first_misfit - 1].on(Target::gb).origin, "tiles", 4);

        const std::uint8_t text_palette = palettes.find(sets[0]);
        const Colour ink = tile_pixel(palettes.place_of(ink_, text_palette), white);
        const Colour paper = tile_pixel(palettes.place_of(paper_, text_palette), black);
        std::vector<Tile> glyphs;
        for (const assets::Glyph& glyph : art_.glyphs) glyphs.emplace_back(draw_glyph(glyph, ink, paper));

        std::vector<Tile> cells;
        Bytes cell_palettes;
        for (const Image& cell : scene_.cells) {
            const std::uint8_t palette = cell_palettes.emplace_back(palettes.find(colours_in(cell)));
            cells.emplace_back(convert_pixels(cell, [&](Colour colour) {
                return tile_pixel(palettes.place_of(colour, palette), scene_.cell_greys.at(colour));
            }));
        }
        text_.table("map_colours", "u16", palettes.words(0));
        text_.constant("text_palette", text_palette, "u8");
        text_.table("cell_palette", "u8", cell_palettes, page);
        number_map_tiles(cells, glyphs);
    }

    void number_map_tiles(const std::vector<Tile>& cells, const std::vector<Tile>& glyphs) {
        std::set<Tile> distinct(glyphs.begin(), glyphs.end());
        const std::size_t font_tiles = distinct.size();
        std::optional<std::size_t> first_over;
        for (std::size_t n = 0; n < cells.size(); ++n) {
            distinct.insert(cells[n]);
            if (distinct.size() > reachable_tiles && !first_over) first_over = n;
        }
        if (first_over) {
            const assets::Origin& origin = art_.cells[*first_over].on(Target::gb).origin;
            diagnostics_.error(
                origin.span,
                "too many tiles for a Game Boy, from {} on: the maps have {} different ones of 8x8 pixels "
                "and the texts {} characters, and it holds {} in all; reuse tiles, or use fewer characters",
                origin.describe(), distinct.size() - font_tiles, font_tiles, reachable_tiles);
        }

        // Sorting has put tiles of one shape together.
        const std::vector<Tile> tiles(distinct.begin(), distinct.end());
        map_tiles_ = std::min(tiles.size(), reachable_tiles);
        const auto number_of = [&](const Tile& tile) {
            return low_byte(std::int64_t{video_tiles} -
                            (tiles.end() - std::lower_bound(tiles.begin(), tiles.end(), tile)));
        };
        Bytes cell_numbers(cells.size());
        std::transform(cells.begin(), cells.end(), cell_numbers.begin(), number_of);
        Bytes glyph_numbers;
        for (std::size_t n = 0; n < glyphs.size(); ++n) {
            glyph_numbers.resize(std::size_t{art_.glyphs[n].character} - ' ', number_of(glyphs[0]));
            glyph_numbers.push_back(number_of(glyphs[n]));
        }
        text_.constant("first_map_tile", static_cast<std::int64_t>(video_tiles - map_tiles_));
        credit_files(text_, "tiles", art_.cells, Target::gb);
        assets::credit(text_, {"tiles", "font", font_tiles * glyph_weight});
        text_.table("map_art", "u8", pack_tiles(tiles));
        text_.table("cell_art", "u8", cell_numbers, page);
        text_.table("character_art", "u8", glyph_numbers);
    }

    Palettes pack_sprite_palettes() {
        std::vector<ColourSet> sets;
        if (is_narrow_) sets.push_back({paper_});
        std::vector<std::size_t> owners;
        for (std::size_t n = 0; n < scene_.frames.size(); ++n) {
            for (const Object& object : scene_.frames[n].objects) sets.push_back(colours_in(object.image));
            owners.resize(sets.size(), n);
        }
        Palettes palettes(sets, 3);
        if (palettes.first_misfit)
            warn_of_palettes(art_.frames[owners[*palettes.first_misfit]].on(Target::gb).origin, "sprites", 3);
        return palettes;
    }

    /// The number of its first tile, and the flips that turn those tiles into it.
    std::pair<std::size_t, std::uint8_t> store_object(const Image& pixels) {
        for (const assets::Flip flip : every_flip) {
            const auto known = stored_objects_.find(pixels.flipped(flip));
            if (known != stored_objects_.end()) return {known->second, flip_bits(flip)};
        }
        const std::size_t first = stored_objects_[pixels] = sprite_tiles_.size();
        for (const int y : {0, cell_size}) sprite_tiles_.emplace_back(pixels.cropped({0, y, cell_size, cell_size}));
        return {first, 0};
    }

    /// The first objects, as lib/drivers/gb/scene/edges.pulo describes them.
    void add_masks(const Palettes& palettes) {
        const std::uint8_t palette = is_narrow_ ? palettes.find({paper_}) : 0;
        text_.constant("mask_palette", palette, "u8");
        Image mask(cell_size, object_height, tile_pixel(0, 0));
        for (int x = cell_size - 1; x >= 0 && is_narrow_; --x) {
            for (int y = 0; y < object_height; ++y)
                mask.at(x, y) = tile_pixel(palettes.place_of(paper_, palette) + 1, black);
            store_object(mask);
        }
    }

    /// As lib/drivers/gb/scene/sprites.pulo describes it.
    void add_frame(const Frame& frame, const Palettes& palettes) {
        objects_.push_back(low_byte(frame.image.height - object_height + 2 * object_y_bias));
        objects_.push_back(low_byte(frame.image.width - cell_size + 2 * object_x_bias));
        starts_.push_back(objects_.size());
        for (const Object& object : frame.objects) {
            const std::uint8_t palette = palettes.find(colours_in(object.image));
            const auto [tile, flips] = store_object(convert_pixels(object.image, [&](Colour colour) {
                return tile_pixel(palettes.place_of(colour, palette) + 1, frame.greys.shades.at(colour) + 1);
            }));
            const int attributes = palette | flips | (frame.greys.has_dark_middle ? second_grey_palette : 0);
            objects_.insert(objects_.end(), {low_byte(object.y + object_y_bias), low_byte(object.x + object_x_bias),
                                             static_cast<std::uint8_t>(tile), low_byte(attributes)});
        }
        objects_.push_back(end_of_objects);
    }

    void pack_sprites() {
        const Palettes palettes = pack_sprite_palettes();
        add_masks(palettes);
        const std::size_t room = std::min(video_tiles - map_tiles_, reachable_tiles);
        std::optional<std::size_t> first_over;
        for (std::size_t n = 0; n < scene_.frames.size(); ++n) {
            add_frame(scene_.frames[n], palettes);
            if (sprite_tiles_.size() > room && !first_over) first_over = n;
        }
        if (first_over) {
            const assets::Origin& origin = art_.frames[*first_over].on(Target::gb).origin;
            diagnostics_.error(
                origin.span,
                "too many sprite tiles for a Game Boy, from {} on: the pictures take {} tiles of 8x8 "
                "pixels, and beside the maps and texts there is room for {}; use fewer or smaller frames",
                origin.describe(), sprite_tiles_.size(), room);
        }
        text_.table("sprite_colours", "u16", palettes.words(1));
        text_.constant("sprite_tile_count", std::ssize(sprite_tiles_));
        credit_files(text_, "pictures", art_.frames, Target::gb);
        text_.table("sprite_art", "u8", pack_tiles(sprite_tiles_));
        credit_files(text_, "pictures", art_.frames, Target::gb);
        text_.table("frame_objects", "u8", objects_);
        write_frame_addresses();
    }

    /// Only the linker knows them, so these two tables are assembly.
    void write_frame_addresses() {
        for (const std::string_view half : {"low", "high"}) {
            text_.line(fmt::format("asm function frame_{}() \"\"\"\n    align {}", half, page));
            for (const std::size_t start : starts_)
                text_.line(fmt::format("    db {}({{frame_objects}} + {})", half, start));
            text_.line("    \"\"\"");
        }
    }

    const assets::SceneArt& art_;
    Diagnostics& diagnostics_;
    Scene scene_;
    bool is_narrow_ = art_.view_width < screen_width;
    Colour ink_ = in_console_colours(art_.text_ink);
    Colour paper_ = in_console_colours(art_.text_paper);
    assets::PuloText text_;
    std::size_t map_tiles_ = 0;
    std::vector<Tile> sprite_tiles_;
    std::map<Image, std::size_t> stored_objects_;
    Bytes objects_;
    std::vector<std::size_t> starts_;
};

}  // namespace

std::string pack_scene(const assets::SceneArt& art, Diagnostics& diagnostics) {
    check_map_size(art, most_map_bytes, "a Game Boy", diagnostics);
    return ScenePacker(art, diagnostics).run();
}

}  // namespace pulo::targets::gb
