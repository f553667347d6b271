#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "spectrum/puppet.hpp"
#include "support/tape_reader.hpp"

namespace pulo::support {
namespace {

/// Says where two views first differ, since they are too large to print.
testing::AssertionResult same_view(const std::string& wanted, const std::string& got) {
    if (wanted == got) return testing::AssertionSuccess();
    const auto at = static_cast<std::size_t>(std::mismatch(got.begin(), got.end(), wanted.begin()).first - got.begin());
    const std::size_t line = wanted.find('\n') + 1;
    return testing::AssertionFailure() << "line " << at / line << " differs from pixel " << at % line << ":\nwanted "
                                       << wanted.substr(at / line * line, line) << "got    "
                                       << got.substr(at / line * line, line);
}

class Dice {
public:
    int between(int low, int high) { return low + static_cast<int>(random_() % static_cast<unsigned>(high - low + 1)); }
    bool one_in(int count) { return between(1, count) == 1; }
    std::uint8_t below(std::size_t count) { return static_cast<std::uint8_t>(random_() % count); }

private:
    std::mt19937 random_{7};
};

void shuffle_scene(PuppetTick& tick, const assets::SceneArt& art, Dice& dice) {
    const assets::CellMap& map = art.levels.front();
    const int map_width = map.columns * 8;
    if (map_width > art.view_width && !dice.one_in(4)) {
        tick.camera_x = (tick.camera_x + dice.between(-6, 8) + map_width) % map_width;
        tick.camera_y = std::clamp(tick.camera_y + dice.between(-8, 8), 0, map.rows * 8 - art.view_height);
    }
    tick.redraw = dice.one_in(30);
    tick.sprites.resize(dice.below(12));
    for (PuppetSprite& sprite : tick.sprites) {
        sprite = {dice.below(Puppet::frames), dice.between(-31, art.view_width - 1),
                  dice.between(-31, art.view_height - 1), dice.one_in(2), dice.one_in(4)};
    }
    tick.changes.resize(dice.below(4));
    for (CellEdit& change : tick.changes) {
        change = {(tick.camera_x / 8 + dice.between(-2, art.view_width / 8 + 2) + map.columns) % map.columns,
                  dice.between(0, map.rows - 1), dice.below(art.cells.size())};
    }
}

void expect_right_pixels(const PuppetOptions& options) {
    Puppet puppet(options);
    Dice dice;
    PuppetTick tick{.redraw = true};
    for (int number = 0; number < 45; ++number) {
        puppet.play(tick);
        ASSERT_TRUE(same_view(puppet.expected_view(), puppet.view_in(puppet.machine().picture()))) << "tick " << number;
        shuffle_scene(tick, puppet.art(), dice);
    }
}

TEST(SpectrumScene, DrawsEveryPixelWhileScrolling) { expect_right_pixels({}); }

TEST(SpectrumScene, DrawsOverALightBackground) { expect_right_pixels({.light_background = true}); }

TEST(SpectrumScene, DrawsRunsOfOneTile) { expect_right_pixels({.tile_kinds = 2, .floating_tiles_in_100 = 60}); }

TEST(SpectrumScene, DrawsInStepsOfFour) { expect_right_pixels({.settings = "spectrum_step 4"}); }

TEST(SpectrumScene, DrawsMorePairsThanHavePictures) {
    expect_right_pixels({.tile_kinds = 26, .floating_tiles_in_100 = 70, .level_columns = 128});
}

TEST(SpectrumScene, DrawsTheLargestViewAndSpritesWhileClimbing) {
    expect_right_pixels(
        {.settings = "view 224, 184\nhud_rows 1", .level_rows = 24, .sprite_width = 32, .sprite_height = 32});
}

TEST(SpectrumScene, DrawsTheSmallestViewAndSprites) {
    expect_right_pixels(
        {.settings = "view 64, 64", .level_rows = 12, .level_columns = 16, .sprite_width = 4, .sprite_height = 3});
}

TEST(SpectrumScene, CharactersStayUntilTheirCellChanges) {
    Puppet puppet({});
    PuppetTick tick{.camera_x = 24, .redraw = true, .sprites = {{0, 20, 100}}};
    for (int column = 3; column < 23; ++column) tick.characters.push_back({column, 13, low_byte('A' + column % 3)});
    const std::vector<PuppetTick> ticks = {
        tick,
        {.camera_x = 24},
        {.camera_x = 24, .changes = {{8, 13, 5}, {3, 13, 0}, {22, 13, 1}}},
        {.camera_x = 24, .redraw = true},
    };
    for (const PuppetTick& each : ticks) {
        puppet.play(each);
        ASSERT_TRUE(same_view(puppet.expected_view(), puppet.view_in(puppet.machine().picture())));
    }
}

TEST(SpectrumScene, ASpriteColoursEmptyCellsButNotDenseScenery) {
    Puppet puppet({.floating_tiles_in_100 = 0, .sprite_colour = 0xFFFF00});
    puppet.play({.redraw = true, .sprites = {{0, 16, 88}}});
    const auto attribute = [&](int x, int y) {
        return puppet.machine().peek(
            low_word(0x5800 + (puppet.view_top() + y) / 8 * 32 + (puppet.view_left() + x) / 8));
    };
    constexpr int bright_yellow = 0x46;
    constexpr int bright_white = 0x47;
    EXPECT_EQ(attribute(16, 88), bright_yellow);
    EXPECT_EQ(attribute(16, 96), bright_white);
    puppet.play({});
    EXPECT_EQ(attribute(16, 88), bright_white);
}

TEST(SpectrumScene, ALoadingScreenLoadsFirstAndTakesNoMemory) {
    Puppet plain({});
    Puppet pictured({.settings = "loading_screen \"tiles.png\""});
    const LoadedTape tape = read_tape(pictured.tape());
    ASSERT_EQ(tape.blocks.size(), 3);
    EXPECT_EQ(tape.blocks[1].address, 0x4000);
    Diagnostics diagnostics;
    EXPECT_EQ(tape.blocks[1].bytes, targets::zx::convert_screen(pictured.art().loading_screen.value(), diagnostics));
    EXPECT_EQ(tape.blocks[2].bytes.size(), read_tape(plain.tape()).blocks[1].bytes.size());
}

/// Sprites that walk on the ground or fly, some of them facing left, while the camera runs right.
PuppetTick busy_tick(int number, int sprites, int speed) {
    PuppetTick tick{.camera_x = number * speed % 512};
    for (int n = 0; n < sprites; ++n) {
        const bool flies = n % 2 == 1;
        tick.sprites.push_back({static_cast<std::uint8_t>((n + number / 4) % Puppet::frames),
                                (n * 16 + number * 2) % 160 - 8, flies ? 20 + (n * 7 + number) % 32 : 80, n % 4 >= 2});
    }
    return tick;
}

TEST(SpectrumScene, KeepsTimeWithSixSpritesWhileScrolling) {
    Puppet puppet({.tile_kinds = 1, .logic_cycles = 30'000});
    puppet.play({.redraw = true});
    puppet.play({.camera_x = 2});
    for (int number = 1; number < 100; ++number) {
        puppet.machine().start_profile();
        const Counters took = puppet.play(busy_tick(number, 6, 6));
        ASSERT_EQ(took.frames, 2) << "tick " << number;
        ASSERT_LT(took.busy, 2 * Spectrum::frame_length) << "tick " << number << "\n"
                                                         << puppet.machine().describe_profile();
    }
}

TEST(SpectrumScene, TheBeamNeverShowsHalfOfATick) {
    for (const int logic_cycles : {8'000, 22'000}) {
        Puppet puppet({.tile_kinds = 1, .logic_cycles = logic_cycles});
        puppet.play({.redraw = true});
        for (const int camera_x : {2, 0, 0, 0}) puppet.play({.camera_x = camera_x});
        for (int number = 0; number < 40; ++number) {
            const std::string before = puppet.expected_view();
            PuppetTick tick = busy_tick(number, number % 5, 0);
            tick.camera_x = std::max(0, number - 20) * 6;
            puppet.play(tick);
            const std::vector<Screenshot> frames = puppet.machine().take_frames();
            ASSERT_TRUE(same_view(before, puppet.view_in(frames[frames.size() - 2]))) << "tick " << number;
            ASSERT_TRUE(same_view(puppet.expected_view(), puppet.view_in(frames.back()))) << "tick " << number;
        }
    }
}

}  // namespace
}  // namespace pulo::support
