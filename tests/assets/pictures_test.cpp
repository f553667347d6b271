#include <gmock/gmock.h>

#include <random>

#include "assets/art_files.hpp"
#include "assets/aseprite/aseprite.hpp"
#include "assets/png.hpp"
#include "pulo/build.hpp"

namespace pulo::assets::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<PngForm> png_forms(int least_depth) {
    std::vector<PngForm> forms;
    for (const int depth : {1, 2, 4, 8, 16}) {
        for (const auto type :
             {PngForm::grey, PngForm::colour, PngForm::indexed, PngForm::grey_alpha, PngForm::colour_alpha}) {
            const bool exists = type == PngForm::grey || (type == PngForm::indexed ? depth <= 8 : depth >= 8);
            if (exists && depth >= least_depth) forms.insert(forms.end(), {{type, depth, false}, {type, depth, true}});
        }
    }
    return forms;
}

Image grey_figure() { return drawn({"..kkkk..k", ".kwwwwk..", "kwdwwdwk.", "kwwwwwwk.", ".kddddk..", "..k..k..w"}); }

TEST(Png, EveryFormGivesTheSamePixels) {
    for (const PngForm form : png_forms(2))
        EXPECT_EQ(letters(read_png(png_in_form(grey_figure(), form)).value()), letters(grey_figure()));
    const Image two_colours = drawn({"kwkwwkkkw", "wwkkwkwkk"});
    for (const PngForm form : png_forms(1))
        EXPECT_EQ(letters(read_png(png_in_form(two_colours, form)).value()), letters(two_colours));
}

TEST(Png, EveryFormGivesTheSameCartridge) {
    const auto cartridge = [](PngForm form) {
        const std::string game =
            "use stage\nactor Actor {}\npicture one { file \"a.png\" }\n"
            "function main() {\nstart_scene()\ndraw_sprite(0, 40, 40, 0)\nshow_scene()\n}";
        return build({"game.pulo", {{"game.pulo", game}, {"a.png", png_in_form(grey_figure(), form)}}}, {Platform::gb})
            .value.value()
            .file;
    };
    const std::string usual = cartridge({});
    EXPECT_TRUE(cartridge({PngForm::indexed, 2, true}) == usual);
    EXPECT_TRUE(cartridge({PngForm::grey, 16}) == usual);
}

TEST(Png, WhatIsWrittenReadsBackWithFewColoursOrMany) {
    EXPECT_EQ(letters(read_png(write_png(grey_figure())).value()), letters(grey_figure()));
    for (const unsigned colours : {256U, 257U}) {
        Image image(600, 500);  // more than one band
        for (unsigned n = 0; n < colours; ++n)
            image.pixels[image.pixels.size() - 1 - n] = n == 0 ? Colour{} : rgb(n * 999);
        EXPECT_TRUE(read_png(write_png(image)).value() == image);
    }
}

TEST(Png, IsRefusedIfHugeOrCutShort) {
    EXPECT_THAT(read_png(hollow_png(30000, 30000)).error(), HasSubstr("30000 by 30000 pixels, and the limit"));
    EXPECT_THAT(read_png(hollow_png(0x7FFFFFFF, 1)).error(), HasSubstr("the limit"));
    const std::string whole = png_in_form(grey_figure(), {});
    for (std::size_t size = 0; size + 20 < whole.size(); ++size) EXPECT_FALSE(read_png(whole.substr(0, size)));
}

TEST(Png, IsRefusedIfItHoldsFarMoreThanItsPixels) {
    std::mt19937 random(1);
    Image tall(4, 30'000);
    for (Colour& pixel : tall.pixels) pixel = rgb(static_cast<std::uint32_t>(random()));
    const std::string whole = write_png(tall);
    const std::string one_pixel = hollow_png(1, 1);
    EXPECT_TRUE(read_png(whole));
    EXPECT_THAT(read_png(one_pixel + whole.substr(whole.find("IDAT") - 4)).error(), HasSubstr("more than its pixels"));
}

std::string shown(const AsepriteFile& file) {
    const Result<Sheet> sheet = aseprite::read(file.bytes());
    return sheet ? letters(sheet->art.common.image) : sheet.error();
}

TEST(Aseprite, MergesVisibleLayersAndClipsCels) {
    AsepriteFile file(3, 1);
    file.frame()
        .layer({})
        .layer({})
        .layer({.flags = 0})
        .layer({.flags = 1 | 64})
        .layer({.flags = 0, .type = 1})
        .layer({.depth = 1});
    file.cel({0}, drawn({"rr"})).cel({1, -1, -1}, drawn({"www", "w.g"}));
    for (const int unseen : {2, 3, 5}) file.cel({unseen}, drawn({"bbb"}));
    EXPECT_EQ(shown(file), "rg.");
}

TEST(Aseprite, FollowsLinksAndTheOrderOfCels) {
    AsepriteFile file(1, 1);
    file.frame(50).layer({}).layer({}).cel({0}, drawn({"r"})).cel({1}, drawn({"g"}));
    file.frame(70).cel({0}, 1, word(0));
    file.frame(90).cel({.lift = 1}, drawn({"b"})).cel({1}, 1, word(0));
    EXPECT_EQ(shown(file), "grb");
    EXPECT_THAT(aseprite::read(file.bytes())->milliseconds, ElementsAre(50, 70, 90));
}

TEST(Aseprite, BlendsByModeAndOpacity) {
    const auto blend = [](AsepriteFile::Layer top, const std::string& below, const std::string& above) {
        return shown(AsepriteFile(1, 1).frame().layer({}).layer(top).cel({0}, drawn({below})).cel({1}, drawn({above})));
    };
    EXPECT_EQ(blend({.opacity = 0x55}, "k", "w"), "d");
    EXPECT_EQ(blend({.mode = 1}, "m", "r"), "r");   // multiply
    EXPECT_EQ(blend({.mode = 1}, ".", "r"), "r");   // on nothing
    EXPECT_EQ(blend({.mode = 2}, "b", "r"), "m");   // screen
    EXPECT_EQ(blend({.mode = 10}, "w", "d"), "l");  // difference
    EXPECT_EQ(blend({.mode = 15}, "d", "l"), "l");  // luminosity
    EXPECT_EQ(blend({.mode = 17}, "m", "b"), "r");  // subtract
}

TEST(Aseprite, GivesGroupsAnOpacityOnlyIfTheHeaderSaysSo) {
    const auto grouped = [](int flags) {
        AsepriteFile file(1, 1, 32, flags);
        file.frame().layer({}).layer({.type = 1, .opacity = 0xAA}).layer({.depth = 1});
        return shown(file.cel({0}, drawn({"k"})).cel({2}, drawn({"w"})));
    };
    EXPECT_EQ(grouped(1), "w");
    EXPECT_EQ(grouped(3), "l");
}

TEST(Aseprite, ReadsIndexesAndGreys) {
    const std::string pixels = word(2) + word(1) + word(0x0100);
    const std::string palette = long_word(2) + long_word(0) + long_word(1) + std::string(8, '\0') + word(1) +
                                rgba_bytes(drawn({"b"})) + word(1) + "x" + word(0) + rgba_bytes(drawn({"r"}));
    EXPECT_EQ(shown(AsepriteFile(2, 1, 8).frame().chunk(0x2019, palette).layer({}).cel({}, 0, pixels)), ".r");
    EXPECT_EQ(shown(AsepriteFile(2, 1, 8).frame().chunk(0x2019, palette).layer({.flags = 1 | 8}).cel({}, 0, pixels)),
              "br");
    const std::string old_palette = word(1) + word(0x0101) + little_endian(0x003F00, 3);
    EXPECT_EQ(shown(AsepriteFile(2, 1, 8).frame().chunk(0x0011, old_palette).layer({}).cel({}, 0, pixels)), ".g");
    EXPECT_EQ(shown(AsepriteFile(2, 1, 16).frame().layer({}).cel({}, 0, word(2) + word(1) + long_word(0x00FFFF55))),
              "d.");
}

TEST(Aseprite, DrawsTileMapsWithTheirFlips) {
    const std::string tiles = deflated(rgba_bytes(drawn({"..", "..", "rg", "bw"})));
    const std::string tileset = long_word(0) + long_word(6) + long_word(2) + word(2) + word(2) + std::string(16, '\0') +
                                word(0) + long_word(tiles.size()) + tiles;
    const std::string map = word(3) + word(1) + word(32) + long_word(0x1FFFFFFF) + long_word(0x80000000) +
                            long_word(0x40000000) + long_word(0x20000000) + std::string(10, '\0') +
                            deflated(long_word(0x80000001) + long_word(0) + long_word(0x20000001));
    EXPECT_EQ(shown(AsepriteFile(6, 2).frame().chunk(0x2023, tileset).layer({.type = 2}).cel({}, 3, map)),
              "gr..rb|wb..gw");
}

TEST(Aseprite, TagsPlayInTheirDirection) {
    const auto order = [](int direction, int passes) {
        return aseprite::read(
                   AsepriteFile(1, 1).frame().tag("t", 1, 3, direction, passes).frame().frame().frame().bytes())
            ->tags.at(0)
            .frames;
    };
    EXPECT_THAT(order(0, 0), ElementsAre(1, 2, 3));
    EXPECT_THAT(order(1, 2), ElementsAre(3, 2, 1, 3, 2, 1));
    EXPECT_THAT(order(2, 0), ElementsAre(1, 2, 3, 2));
    EXPECT_THAT(order(3, 2), ElementsAre(3, 2, 1, 2, 3));
}

TEST(Aseprite, CountsEveryLinkBeforeUnpackingAnyCel) {
    AsepriteFile file(8, 8);
    file.frame().layer({}).cel({}, 2, word(4096) + word(4096) + "not even pixels");
    for (int n = 0; n < 3; ++n) file.frame().cel({}, 1, word(0));
    EXPECT_THAT(shown(file), HasSubstr("its layers hold more than"));
}

TEST(Aseprite, EmptyGroupsCostNothing) {
    AsepriteFile file(64, 64, 32, 3);
    file.frame();
    for (int n = 0; n < 200; ++n) file.layer({.type = 1}).layer({.depth = 1});
    for (int n = 0; n < 100; ++n) file.frame();
    EXPECT_TRUE(aseprite::read(file.bytes()));
}

TEST(Aseprite, IsRefusedIfHugeOrCutShort) {
    EXPECT_THAT(shown(AsepriteFile(60000, 60000).frame()), HasSubstr("the limit"));
    EXPECT_THAT(shown(AsepriteFile(1, 1).frame().layer({}).cel({}, 2, word(60000) + word(60000))),
                HasSubstr("the limit"));
    EXPECT_THAT(shown(AsepriteFile(1, 1).frame().layer({}).cel({}, 2, word(2) + word(2) + deflated("abcd"))),
                HasSubstr("damaged"));
    const std::string whole = AsepriteFile(2, 1).frame().layer({}).cel({}, drawn({"rg"})).bytes();
    for (std::size_t size = 0; size < whole.size(); ++size) EXPECT_FALSE(aseprite::read(whole.substr(0, size)));
}

}  // namespace
}  // namespace pulo::assets::testing
