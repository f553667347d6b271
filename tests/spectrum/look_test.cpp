#include "targets/zx/look.hpp"

#include <gmock/gmock.h>

#include "assets/paint.hpp"
#include "targets/zx/pairs.hpp"

namespace pulo::targets::zx {
namespace {

using assets::Image;
using assets::rgb;
using testing::AllOf;
using testing::HasSubstr;

constexpr assets::Colour sky = rgb(0x88C8F8);

/// `left` in the first `split` columns, and `right` in the rest.
Image two_part_cell(assets::Colour left, assets::Colour right, int split = 4) {
    Image image(8, 8, right);
    assets::paint(image, Image(split, 8, left), 0, 0);
    return image;
}

assets::Art own_art(const Image& image) { return {{image}, assets::Drawing{image, {.file = "wall.zx.png", .x = 8}}}; }

std::string complaints(const assets::SceneArt& art) {
    Diagnostics diagnostics;
    convert_scene(art, diagnostics);
    return diagnostics.all().empty() ? "" : diagnostics.all().front().message;
}

TEST(SpectrumLook, KeepsEveryCellThatTheMachineCanShow) {
    for (int attribute = 0; attribute < 128; ++attribute) {
        const bool bright = attribute >= 64;
        const Image image = two_part_cell(colour_of({static_cast<Hue>(attribute % 8), bright}),
                                          colour_of({static_cast<Hue>(attribute / 8 % 8), bright}));
        const Cell cell = convert_cell(image, {sky, {Hue::cyan}});
        EXPECT_EQ(cell.image(), image) << attribute;
        EXPECT_GT(cell.ink, cell.paper);
    }
}

TEST(SpectrumLook, NamesColoursAsPeopleDo) {
    const std::pair<std::uint32_t, Hue> colours[] = {
        {0x88C8F8, Hue::cyan},  {0x5AB43C, Hue::green}, {0x8C5A32, Hue::red},  {0xF09628, Hue::yellow},
        {0x201830, Hue::black}, {0xA0A0B0, Hue::white}, {0x3040A0, Hue::blue}, {0xA040C0, Hue::magenta}};
    for (const auto& [colour, hue] : colours) EXPECT_EQ(shade_of(rgb(colour)).hue, hue) << std::hex << colour;
}

TEST(SpectrumLook, KeepsTheOutlineOfTheBackground) {
    Image bush = two_part_cell(rgb(0x5AB43C), sky, 5);
    bush.at(0, 0) = rgb(0xF09628);
    bush.at(1, 1) = rgb(0x205020);
    const Cell cell = convert_cell(bush, {sky, {Hue::cyan}});
    EXPECT_EQ(cell.image(), two_part_cell(rgb(0x00FF00), rgb(0x00FFFF), 5));
}

TEST(SpectrumLook, DrawsTextureInBlack) {
    const Cell cell = convert_cell(two_part_cell(rgb(0x603A20), rgb(0x9C5A32), 2), {sky, {}});
    EXPECT_EQ(cell.image(), two_part_cell(rgb(0), rgb(0xFF0000), 2));
}

TEST(SpectrumLook, APairNeverTintsTheBackground) {
    const Background background{sky, {Hue::cyan}};
    const Cell plain = convert_cell(Image(8, 8, sky), background);
    const Cell wall = convert_cell(two_part_cell(rgb(0), rgb(0xFF0000)), background);
    for (const int phase : {2, 4, 6}) {
        EXPECT_EQ(convert_pair(wall, plain, phase, background.shown).hue_at(7, 0), Hue::cyan);
        EXPECT_EQ(convert_pair(plain, wall, phase, background.shown).hue_at(0, 0), Hue::cyan);
    }
}

TEST(SpectrumLook, GivesASpriteItsColourAndADarkRim) {
    Image blob(5, 5);
    blob.at(2, 2) = rgb(0xF09628);
    Diagnostics diagnostics;
    const Image shown = as_shown(assets::SceneArt{.frames = {{{blob}}}}, diagnostics).frames[0].common.image;
    EXPECT_EQ(shown.at(2, 2), rgb(0xFFFF00));
    EXPECT_EQ(shown.at(1, 2), rgb(0));
    EXPECT_FALSE(shown.at(0, 2).is_solid());
}

TEST(SpectrumLook, RefusesItsOwnPicturesWithTooManyColours) {
    Image image = two_part_cell(rgb(0xFF0000), rgb(0x00FF00));
    EXPECT_EQ(complaints({.cells = {own_art(image)}}), "");
    EXPECT_THAT(complaints({.frames = {own_art(image)}}),
                AllOf(HasSubstr("'wall.zx.png' at 8, 0"), HasSubstr("for 1")));
    image.at(0, 0) = rgb(0xFFFFFF);
    EXPECT_THAT(complaints({.cells = {own_art(image)}}), AllOf(HasSubstr("'wall.zx.png' at 8, 0"), HasSubstr("for 2")));
    EXPECT_EQ(complaints({.cells = {{{image}}}}), "");
}

TEST(SpectrumLook, CentresALoadingScreen) {
    Diagnostics diagnostics;
    Image picture(16, 16, rgb(0));
    picture.at(0, 1) = rgb(0xFF0000);
    const Bytes screen = convert_screen({{picture}}, diagnostics);
    ASSERT_EQ(screen.size(), 6912);
    EXPECT_EQ(screen[0x0800 + 0x0100 + 3 * 32 + 15], 0x80);
    EXPECT_EQ(screen[0x1800 + 11 * 32 + 15], 0x42);
}

TEST(SpectrumLook, ShiftsNoPicturesForAGameThatCannotScroll) {
    Diagnostics diagnostics;
    assets::SceneArt art{
        .view_width = 16, .cells = {{{two_part_cell(rgb(0), rgb(0xFF0000))}}}, .levels = {{2, 1, {0, 0}}}};
    const Look look = convert_scene(art, diagnostics);
    EXPECT_EQ(choose_pairs(art, look, 2).phases(), 1);
    art.endless = true;
    EXPECT_EQ(choose_pairs(art, look, 2).phases(), 4);
}

}  // namespace
}  // namespace pulo::targets::zx
