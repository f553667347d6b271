#include <gmock/gmock.h>

#include <random>

#include "assets/png.hpp"
#include "pulo/build.hpp"

namespace pulo {
namespace {

Outcome<Build> build_tape_with_large_frames(int frames) {
    std::mt19937 random(1);
    assets::Image sheet(32 * frames, 32);
    for (assets::Colour& pixel : sheet.pixels) pixel = random() % 4 == 0 ? assets::Colour{} : assets::rgb(0xFFFFFF);
    const std::string game = "use platformer\nactor Hero { sprite \"giant.png\" }\nlevel One { place Hero, 40, 40 }\n";
    return build({.path = "game.pulo", .files = {{"game.pulo", game}, {"giant.png", assets::write_png(sheet)}}}, {});
}

TEST(TapeMemory, FallsBackToCoarserStepsAndSaysSo) {
    const Outcome<Build> built = build_tape_with_large_frames(26);
    ASSERT_TRUE(built) << built.messages;
    EXPECT_THAT(built->report, testing::HasSubstr("steps of 4 pixels"));
}

TEST(TapeMemory, RefusesFramesThatCannotFit) {
    EXPECT_THAT(build_tape_with_large_frames(60).messages,
                testing::AllOf(testing::HasSubstr("game.pulo:2"), testing::HasSubstr("60 frames")));
}

}  // namespace
}  // namespace pulo
