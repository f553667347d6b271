#include "spectrum/puppet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <stdexcept>

#include "assets/png.hpp"
#include "assets/scene_packer.hpp"
#include "assets/sound/packer.hpp"
#include "support/programs.hpp"
#include "targets/zx/scene_packer.hpp"

namespace pulo::support {
namespace {

using targets::zx::Dot;

constexpr int sprite_margin = 32;

constexpr const char* puppet_loop = R"(
use stage
actor Actor {}
picture figure {
    file "sprites.png"
    size sprite_width, sprite_height
}
const glyphs = "ABC"

// The test writes these, so they are declared as hardware, at the far end of the stack.
export var orders: u8[8] at 0x8110
export var sprite_orders: u8[96] at 0x8118
export var change_orders: u8[96] at 0x8178
export var character_orders: u8[96] at 0x81D8
export var map_address: u16

asm function spend(rounds: u16 in bc) """
again:
    dec bc
    ld a, b
    or c
    jr nz, again
    ret
    """

function main() {
    map_address = address(cells)
    start_scene()
    hud_character(0, 0, glyphs[0])
    loop {
        begin_tick()
        spend(logic_cycles / 26 + 1)
        if orders[4] != 0 { redraw_map() }
        for n: u8 in 0 until orders[6] { cell_changed(change_orders[n * 3], change_orders[n * 3 + 1]) }
        set_camera(word(orders[1], orders[0]), word(orders[3], orders[2]))
        for n: u8 in 0 until orders[7] {
            map_character(character_orders[n * 3], character_orders[n * 3 + 1], character_orders[n * 3 + 2])
        }
        for n: u8 in 0 until orders[5] {
            const at = n * 4
            draw_sprite(sprite_orders[at], sprite_orders[at + 1], sprite_orders[at + 2], sprite_orders[at + 3])
        }
        show_scene()
    }
}
)";

std::string noise_png(int width, int height, std::vector<assets::Colour> colours) {
    std::mt19937 random(static_cast<unsigned>(width));
    assets::Image image(width, height);
    for (assets::Colour& pixel : image.pixels) pixel = colours[random() % colours.size()];
    return assets::write_png(image);
}

std::string level_text(const PuppetOptions& options) {
    std::mt19937 random(1);
    std::string tiles;
    std::string legend;
    for (int kind = 0; kind < options.tile_kinds; ++kind) {
        tiles += fmt::format("tile tile{0} {{\n file \"tiles.png\"\n frame {0}\n}}\n", kind);
        legend += fmt::format("\"{}\" tile{} ", static_cast<char>('A' + kind), kind);
    }
    std::string map;
    for (int row = options.level_rows; row > 0; --row) {
        for (int column = 0; column < options.level_columns; ++column) {
            const bool is_filled = row <= options.ground_rows || int(random() % 100) < options.floating_tiles_in_100;
            map += is_filled ? static_cast<char>('A' + random() % static_cast<unsigned>(options.tile_kinds)) : '.';
        }
        map += '\n';
    }
    return fmt::format("{}level One {{\nlegend {{ {}}}\nmap \"\"\"\n{}\"\"\"\n}}\n", tiles, legend, map);
}

MemoryFiles game_files(const PuppetOptions& options) {
    const assets::Colour lit = assets::rgb(0xFFFFFF);
    const assets::Colour dark = assets::rgb(0);
    const std::string source = fmt::format(
        "{}\nbackground \"{}\"\nconst logic_cycles = {}\nconst sprite_width = {}\nconst sprite_height = {}\n",
        options.settings, options.light_background ? "#ffffff" : "#000000", options.logic_cycles, options.sprite_width,
        options.sprite_height);
    return MemoryFiles({
        {"game.pulo", puppet_loop + source + level_text(options)},
        {"tiles.png", noise_png(16 * options.tile_kinds, 16, {lit, dark})},
        {"sprites.png", noise_png(options.sprite_width * Puppet::frames, options.sprite_height,
                                  {assets::rgb(options.sprite_colour), dark, {}, {}})},
    });
}

}  // namespace

Puppet::Puppet(const PuppetOptions& options) {
    MemoryFiles files = game_files(options);
    const Built built = build_program(files, Target::zx, [&](Files& from, Sources& sources, Diagnostics& diagnostics) {
        return [&](const front::Catalogue& catalogue) {
            assets::PackedScene scene = assets::pack_scene(catalogue, from, sources, diagnostics);
            art_ = scene.art;
            look_ = targets::zx::convert_scene(art_, diagnostics);
            scene.tables.source += targets::zx::pack_scene(art_, diagnostics);
            scene.tables.source += assets::pack_sound(catalogue, sources, diagnostics);
            return scene.tables;
        };
    });
    if (!built.error.empty()) throw std::runtime_error(built.error);
    tape_ = built.product.file;
    machine_ = std::make_unique<Spectrum>(built.product.file, all_symbols(built.product),
                                          SpectrumOptions{.follow_beam = true});
    if (!machine_->run_tick()) throw std::runtime_error(machine_->whereabouts());

    map_ = art_.levels.front();
    characters_.resize(map_.cells.size());
    for (std::size_t at = 0; at < map_.cells.size(); ++at) {
        machine_->poke(static_cast<std::uint16_t>(machine_->read_word("map_address") + at), map_.cells[at]);
    }
}

int Puppet::view_top() const {
    const int spare_rows = 24 - art_.view_height / 8 - art_.hud_rows;
    return (spare_rows / 2 + (spare_rows >= 4 ? 1 : 0)) * 8;
}

Counters Puppet::play(const PuppetTick& tick) {
    const auto place = [&](const CellEdit& edit) {
        const int at = edit.row * map_.columns + edit.column;
        return static_cast<std::size_t>(at);
    };
    if (tick.redraw) std::fill(characters_.begin(), characters_.end(), 0);
    for (const CellEdit& change : tick.changes) {
        map_.cells[place(change)] = change.value;
        characters_[place(change)] = 0;
        machine_->poke(static_cast<std::uint16_t>(machine_->read_word("map_address") + place(change)), change.value);
    }
    for (const CellEdit& character : tick.characters) characters_[place(character)] = character.value;
    write_edits("change_orders", tick.changes);
    write_edits("character_orders", tick.characters);

    std::size_t at = 0;
    for (const PuppetSprite& sprite : tick.sprites) {
        const int flips = (sprite.flip_x ? 0x20 : 0) | (sprite.flip_y ? 0x40 : 0);
        for (const int byte : {int{sprite.frame}, sprite.x + sprite_margin, sprite.y + sprite_margin, flips}) {
            write("sprite_orders", at++, byte);
        }
    }
    at = 0;
    for (const int byte : {tick.camera_x, tick.camera_x >> 8, tick.camera_y, tick.camera_y >> 8, tick.redraw ? 1 : 0,
                           int(tick.sprites.size()), int(tick.changes.size()), int(tick.characters.size())}) {
        write("orders", at++, byte);
    }
    last_ = tick;
    const Counters before = machine_->counters();
    if (!machine_->run_tick()) throw std::runtime_error(machine_->whereabouts());
    return machine_->counters() - before;
}

void Puppet::write(const std::string& array, std::size_t at, int value) {
    machine_->poke(static_cast<std::uint16_t>(machine_->address_of(array) + at), low_byte(value));
}

void Puppet::write_edits(const std::string& name, const std::vector<CellEdit>& edits) {
    std::size_t at = 0;
    for (const CellEdit& edit : edits) {
        for (const int byte : {edit.column, edit.row, int{edit.value}}) write(name, at++, byte);
    }
}

bool Puppet::is_scenery_lit(int x, int y) const {
    const int place = y / 8 * map_.columns + x / 8 % map_.columns;
    const auto at = static_cast<std::size_t>(place);
    if (characters_[at] != 0) {
        const auto glyph = std::find_if(art_.glyphs.begin(), art_.glyphs.end(),
                                        [&](const assets::Glyph& one) { return one.character == characters_[at]; });
        return (glyph->rows[static_cast<std::size_t>(y % 8)] << x % 8 & 0x80) != 0;
    }
    return look_.cells[map_.cells[at]].is_ink(x % 8, y % 8);
}

std::string Puppet::expected_view() const {
    const int step = art_.spectrum_step;
    const assets::Rectangle view{last_.camera_x & -step, last_.camera_y & -8, art_.view_width, art_.view_height};
    std::string pixels;
    for (int y = view.y; y < view.bottom(); ++y) {
        for (int x = view.x; x < view.right(); ++x) pixels += is_scenery_lit(x, y) ? '#' : '.';
        pixels += '\n';
    }
    for (auto sprite = last_.sprites.rbegin(); sprite != last_.sprites.rend(); ++sprite) {
        const targets::zx::Sprite& frame = look_.frames[sprite->frame].sprite;
        const assets::Rectangle box{(last_.camera_x + sprite->x) & -step, last_.camera_y + sprite->y, frame.width,
                                    frame.height};
        const assets::Rectangle seen = overlap(box, view);
        for (int y = seen.y; y < seen.bottom(); ++y) {
            for (int x = seen.x; x < seen.right(); ++x) {
                const Dot dot = frame.at(sprite->flip_x ? box.right() - 1 - x : x - box.x,
                                         sprite->flip_y ? box.bottom() - 1 - y : y - box.y);
                const int place = (y - view.y) * (view.width + 1) + x - view.x;
                if (dot != Dot::clear) pixels[static_cast<std::size_t>(place)] = dot == Dot::lit ? '#' : '.';
            }
        }
    }
    return pixels;
}

std::string Puppet::view_in(const Screenshot& screen) const {
    std::string view;
    for (int y = 0; y < art_.view_height; ++y) {
        for (int x = 0; x < art_.view_width; ++x) view += screen.at(view_left() + x, view_top() + y) != 0 ? '#' : '.';
        view += '\n';
    }
    return view;
}

}  // namespace pulo::support
