// The same program drives the Game Boy's scene driver and the host's, whose picture is what the console should show.
#include <gmock/gmock.h>

#include <random>

#include "assets/paint.hpp"
#include "assets/png.hpp"
#include "assets/scene_packer.hpp"
#include "support/game_boy.hpp"
#include "support/programs.hpp"
#include "targets/gb/scene_packer.hpp"
#include "targets/host/scene_packer.hpp"
#include "targets/host/scene_screen.hpp"
#include "vm/machine.hpp"

namespace pulo::support {
namespace {

using assets::Colour;
using assets::Image;
using assets::rgb;
using testing::HasSubstr;

constexpr const char* stage = R"(
use stage
actor Actor {}
tile ground {
    file "tiles.png"
    size 64, 16
}
picture figure {
    file "sprites.png"
    size sprite_width, sprite_height
}
const letters = "AZ09?"
var dice: u16 = 1

function roll(sides: u16) -> u16 {
    dice = dice * 25173 + 13849
    return (dice >> 5) % sides
}
)";

/// Wanders over a random map, changing cells and text. Sprites keep apart, since which is in front differs.
constexpr const char* wanderer = R"(
var camera_x: u16
var camera_y = 0

function change_cell() {
    const column = u8((camera_x / 8 + roll(view.width / 8 + 5) - 2) % map_stride)
    const row = u8(roll(map_rows))
    cells[row][column] = u8(roll(cell_tile.length))
    cell_changed(column, row)
}

function main() {
    for row in 0 until map_rows {
        for column in 0 until map_stride { cells[row][column] = u8(roll(cell_tile.length)) }
    }
    start_scene()
    for time in 0 until 1000 {
        begin_tick()
        const writes = time % 20 == 10
        if time % 20 == 0 or time % 20 == 11 or time % 40 == 10 { redraw_map() }
        if time % 20 == 0 { camera_x = roll(map_stride * 8) }
        camera_x = (camera_x + roll(17) - 8) % (map_stride * 8)
        camera_y = max(0, min(camera_y + int(roll(17)) - 8, map_rows * 8 - view.height))
        repeat roll(3) { change_cell() }
        if hud_rows > 0 { hud_character(u8(roll(view.width / 8)), u8(roll(hud_rows)), letters[roll(5)]) }
        if writes {
            camera_x &= 0xFFF8
            camera_y &= -8
        }
        set_camera(camera_x, u16(camera_y))
        for n in 0 until (if writes then 64 else 0) {
            const column = u8((camera_x / 8 + u16(n % 8)) % map_stride)
            map_character(column, u8(camera_y / 8 + n / 8), letters[n % 5])
        }
        for band in 0 until (if writes then 0 else 3) {
            const x = 1 + roll(view.width + 31)
            draw_sprite(u8(roll(3)), u8(x), u8(1 + band * 56 + int(roll(24)) + band / 2 * 20), u8(roll(4)) * flip_x)
        }
        show_scene()
    }
}
)";

/// Each 8 columns have colours of their own, from a list that goes round.
Image noise(int width, int height, const std::vector<Colour>& colours, std::size_t in_each, bool has_holes) {
    std::mt19937 random(1);
    Image image(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const std::size_t pick = random() % (in_each + (has_holes ? 1 : 0));
            if (pick < in_each) image.at(x, y) = colours[(pick + static_cast<std::size_t>(x / 8)) % colours.size()];
        }
    }
    return image;
}

const std::vector<Colour> rainbow = {rgb(0xF80000), rgb(0x00C000), rgb(0x2020F8), rgb(0xF8F800),
                                     rgb(0x101010), rgb(0xF8F8F8), rgb(0x808080)};

struct Game {
    std::string source;
    int sprite_width = 16;
    int sprite_height = 16;
    int level_columns = 32;
    int level_rows = 12;
    Image tiles = noise(64, 16, rainbow, 4, false);
    Image sprites = noise(3 * sprite_width, sprite_height, rainbow, 3, true);

    MemoryFiles files() const {
        std::string map;
        for (int row = 0; row < level_rows; ++row) {
            map += (row == 0 ? "#" : ".") + std::string(static_cast<std::size_t>(level_columns - 1), '.') + "\n";
        }
        const std::string text = fmt::format(
            "{}{}\nconst sprite_width = {}\nconst sprite_height = {}\n"
            "level One {{\nlegend {{ \"#\" ground }}\nmap \"\"\"\n{}\"\"\"\n}}\n",
            stage, source, sprite_width, sprite_height, map);
        return MemoryFiles({{"game.pulo", text}, {"tiles.png", write_png(tiles)}, {"sprites.png", write_png(sprites)}});
    }
};

using ArtPacker = std::function<std::string(const assets::SceneArt&, Diagnostics&)>;

PackerMaker packer_with(const ArtPacker& pack_art) {
    return [=](Files& files, Sources& sources, Diagnostics& diagnostics) {
        return [&, pack_art](const front::Catalogue& catalogue) {
            assets::PackedScene scene = assets::pack_scene(catalogue, files, sources, diagnostics);
            scene.tables.source += pack_art(scene.art, diagnostics);
            return scene.tables;
        };
    };
}

Built build_cartridge(const Game& game) {
    MemoryFiles files = game.files();
    return build_program(files, Target::gb, packer_with(targets::gb::pack_scene));
}

std::unique_ptr<GameBoy> start(const Built& built, const GameBoyOptions& options = {}) {
    if (!built.error.empty()) throw std::runtime_error(built.error);
    auto console = std::make_unique<GameBoy>(built.product.file, parse_symbols(built.product.symbols), options);
    if (!console->run_tick()) throw std::runtime_error(console->whereabouts());
    return console;
}

/// The picture should stand in the middle, on whole cells, with the border's colour all round it.
testing::AssertionResult shows(const Screenshot& screen, const Image& picture, Colour border) {
    Image wanted(screen.width, screen.height, border);
    paint(wanted, picture, (screen.width - picture.width) / 16 * 8, (screen.height - picture.height) / 16 * 8);
    constexpr std::uint32_t five_bits = 0xF8F8F8;
    for (int y = 0; y < wanted.height; ++y) {
        for (int x = 0; x < wanted.width; ++x) {
            const Colour pixel = wanted.at(x, y);
            const auto packed = static_cast<std::uint32_t>(pixel.red << 16 | pixel.green << 8 | pixel.blue);
            if (((screen.at(x, y) ^ packed) & five_bits) == 0) continue;
            return testing::AssertionFailure()
                   << fmt::format("{}, {} is {:06X}, not {:06X}", x, y, screen.at(x, y), packed);
        }
    }
    return testing::AssertionSuccess();
}

void expect_the_hosts_pictures(Game game) {
    game.source += wanderer;
    const Built built = build_cartridge(game);
    for (const bool colour : {false, true}) {
        MemoryFiles files = game.files();
        const vm::Program program =
            build_for_host(files, packer_with([&](const assets::SceneArt& art, Diagnostics& diagnostics) {
                               return targets::host::pack_scene(colour ? art : targets::gb::as_shown(art, diagnostics));
                           }));
        vm::Machine host(program);
        const auto next_tick = [&] {
            while (host.run() == vm::Stop::frame) {
            }
        };
        const auto console = start(built, {.colour = colour});
        next_tick();
        ASSERT_TRUE(console->run_tick());
        for (int tick = 0; tick < 60; ++tick) {
            next_tick();
            ASSERT_TRUE(console->run_to("send_sprites")) << console->whereabouts();
            if (tick % 20 == 9) continue;  // the next tick has more text than the queue holds, so some shows early
            const Colour border = colour ? assets::SceneArt().text_paper : rgb(0);
            ASSERT_TRUE(shows(console->picture(), targets::host::draw_scene(program, host.memory()), border))
                << "tick " << tick << (colour ? " in colour" : "");
        }
        EXPECT_EQ(console->faults().total(), 0);
    }
}

TEST(GameBoyScene, ShowsWhatTheHostShows) { expect_the_hosts_pictures({}); }

TEST(GameBoyScene, ShowsAFullScreenOfAMapTooLargeForTheConsolesMemory) {
    expect_the_hosts_pictures({"view 160, 144\nhud_rows 0\n", 24, 29, 64, 32});
}

TEST(GameBoyScene, ShowsANarrowViewOfTheWidestMap) { expect_the_hosts_pictures({"view 96, 64\n", 5, 7, 128, 4}); }

TEST(GameBoyScene, ShowsASmallViewInTheMiddleWithCleanEdges) {
    expect_the_hosts_pictures({"view 120, 104\nhud_rows 1\n", 24, 24});
    expect_the_hosts_pictures({"view 160, 80\n"});
}

TEST(GameBoyScene, LayersSpritesOfSixColours) {
    expect_the_hosts_pictures({.sprites = noise(48, 16, {rainbow.begin(), rainbow.begin() + 6}, 6, true)});
}

TEST(GameBoyScene, StoresMirrorImagesOnce) {
    Game game;
    const Image shape = game.tiles.cropped({0, 0, 8, 8});
    for (int y = 0; y < 16; ++y) {
        for (int x = 0; x < 64; ++x) game.tiles.at(x, y) = shape.flipped({x / 8 % 2 == 1, y >= 8}).at(x % 8, y % 8);
    }
    expect_the_hosts_pictures(game);
    const auto art_bytes = [](Game sample) {
        sample.source = wanderer;
        for (const ir::Global& global : build_cartridge(sample).module.globals) {
            if (global.name == "lib.map_art") return global.length;
        }
        return 0U;
    };
    EXPECT_GE(art_bytes({}) - art_bytes(game), 15 * 16);
}

TEST(GameBoyScene, CrowdedSpritesTakeTurnsBehindTheHero) {
    const Built built = build_cartridge({.source = R"(
        function main() {
            start_scene()
            loop {
                begin_tick()
                set_camera(0, 0)
                for n: u8 in 0 until 24 { draw_sprite(0, 32 + n % 10 * 16, 32 + n / 10 * 32, 0) }
                show_scene()
            }
        })",
                                         .sprites = Image(48, 16, rgb(0))});
    for (const bool colour : {false, true}) {
        const auto console = start(built, {.colour = colour});
        std::array<int, 24> last_seen{};
        for (int tick = 0; tick < 100; ++tick) {
            ASSERT_TRUE(console->run_tick());
            const Screenshot screen = console->picture();
            for (int n = 0; n < 24; ++n) {
                int& seen = last_seen[static_cast<std::size_t>(n)];
                if (screen.at(n % 10 * 16 + 12, n / 10 * 32) == 0) seen = tick;
                ASSERT_LE(tick - seen, n == 0 ? 0 : 7) << "sprite " << n;
            }
        }
    }
}

TEST(GameBoyScene, KeepsSavesAndForgetsDamagedOnes) {
    const std::string counter = R"(
        function main() {
            start_scene()
            plays += 300
            loop {
                show_scene()
                begin_tick()
            }
        })";
    const Built built = build_cartridge({"saved var plays = 1" + counter});
    const auto first = start(built);
    EXPECT_EQ(first->read_word("plays"), 301);
    EXPECT_EQ(start(built, {.battery = first->battery()})->read_word("plays"), 601);
    for (std::size_t n = 0; n < 6; ++n) {
        Bytes damaged = first->battery();
        damaged[n] ^= 0x10;
        EXPECT_EQ(start(built, {.battery = damaged})->read_word("plays"), 301);
    }
    const Built other = build_cartridge({"saved var plays: u16 = 1" + counter});
    EXPECT_EQ(start(other, {.battery = first->battery()})->read_word("plays"), 301);
}

TEST(GameBoyScene, KeepsALargeSaveAtLittleCost) {
    const Built built = build_cartridge({R"(
        saved var best: u8[300]
        function main() {
            start_scene()
            for n in 0 until best.length { best[n] += u8(n) }
            loop {
                show_scene()
                begin_tick()
            }
        })"});
    const auto first = start(built);
    const Counters before = first->counters();
    for (int tick = 0; tick < 20; ++tick) ASSERT_TRUE(first->run_tick());
    EXPECT_LT((first->counters() - before).busy / 20, 15000);
    const Bytes second = start(built, {.battery = first->battery()})->read("best", 300);
    for (int n = 0; n < 300; ++n) ASSERT_EQ(second[static_cast<std::size_t>(n)], low_byte(2 * n));
}

TEST(GameBoyScene, ReportsBytesByAsset) {
    const std::string report = build_cartridge({wanderer}).product.report;
    EXPECT_THAT(report, testing::ContainsRegex("pictures +sprites.png 2[0-9][0-9]\n"));
    EXPECT_THAT(report, testing::ContainsRegex("tiles +tiles.png [0-9]+, font [0-9]+"));
}

TEST(GameBoyScene, RefusesWhatTheConsoleCannotShow) {
    Game five{wanderer};
    five.tiles.at(17, 9) = rgb(0x884422);
    EXPECT_THAT(build_cartridge(five).error, HasSubstr("the 8x8 pixels of 'tiles.png' at 16, 8 have 5 colours"));
    EXPECT_THAT(build_cartridge({.source = wanderer, .sprites = noise(48, 16, rainbow, 7, true)}).error,
                HasSubstr("the 8x16 pixels of 'sprites.png' at 0, 0 have 7 colours"));
    EXPECT_THAT(build_cartridge({.source = wanderer, .sprites = noise(16 * 65, 16, rainbow, 3, true)}).error,
                HasSubstr("too many sprite tiles for a Game Boy, from 'sprites.png' at 1024, 0 on"));
    EXPECT_THAT(build_cartridge({std::string("view 192, 128") + wanderer}).error, HasSubstr("160 pixels wide"));
}

TEST(GameBoyLook, RefusesTooManyTilesAndWarnsOfTooManyPalettes) {
    assets::SceneArt art;
    art.glyphs = {{' '}, {'!', {1}}};
    std::vector<Colour> colours;
    for (std::uint32_t n = 0; n < 64; ++n) colours.push_back(rgb((n & 3) << 22 | (n >> 2 & 3) << 14 | n >> 4 << 6));
    const assets::Art sheet{{noise(256 * 8, 8, colours, 4, false), {.file = "world.png"}}};
    for (int n = 0; n < 256; ++n) art.cells.push_back(sheet.cropped({n * 8, 0, 8, 8}));
    Diagnostics diagnostics;
    targets::gb::pack_scene(art, diagnostics);
    EXPECT_THAT(diagnostics.render({}), HasSubstr("too many tiles for a Game Boy, from 'world.png' at 2032, 0 on"));
    EXPECT_THAT(diagnostics.render({}), HasSubstr("the tiles need more than the Game Boy Color's 8 palettes"));
}

TEST(GameBoyLook, KeepsApartNeighboursOfOneBrightness) {
    Image image(24, 8, rgb(0xFFFFFF));
    for (int y = 0; y < 8; ++y) {
        image.at(0, y) = rgb(0);
        for (int x = 8; x < 24; ++x) image.at(x, y) = x / 2 % 2 == 0 ? rgb(0xF05050) : rgb(0x30B030);
    }
    image.at(1, 0) = rgb(0x101010);
    Diagnostics diagnostics;
    const Image shown = targets::gb::as_shown(assets::Art{{image}}, diagnostics);
    EXPECT_NE(shown.at(8, 0), shown.at(10, 0));
    EXPECT_EQ(shown.at(0, 0), rgb(0));
    EXPECT_EQ(shown.at(2, 0), rgb(0xFFFFFF));
}

TEST(GameBoyMachine, ReadsEveryCombinationOfKeys) {
    const auto console = start(
        build_program("var keys: u8\nfunction main() {\nloop {\nbegin_tick()\nkeys = read_keys()\n}\n}", Target::gb));
    for (Keys keys = 0; keys < 128; ++keys) {
        ASSERT_TRUE(console->run_tick(keys));
        EXPECT_EQ(console->read_byte("keys"), keys);
    }
}

}  // namespace
}  // namespace pulo::support
