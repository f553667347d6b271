#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "pulo/pulo.hpp"
#include "support/little_games.hpp"
#include "support/scratch.hpp"

namespace pulo::support {
namespace {

using testing::HasSubstr;

/// The meadow, with a large array and so many pictures of noise.
Source gallery(int pictures, const std::string& settings = "") {
    Source source = source_of(settings + meadow + "var heap: u8[7000]\non tick { heap[score] += heap[best] + 1 }\n");
    std::mt19937 random(1);
    for (int number = 0; number < pictures; ++number) {
        Picture picture{16, 16};
        for (int at = 0; at < 16 * 16; ++at) picture.rgba.insert(picture.rgba.end(), 4, random() % 2 == 0 ? 255 : 0);
        const std::string name = "Thing" + std::to_string(number);
        source.files[name + ".png"] = encode_png(picture);
        source.files["game.pulo"] +=
            fmt::format("actor {0} {{ sprite \"{0}.png\" }}\non start {{ spawn({0}, 0, 0) }}\n", name);
    }
    return source;
}

TEST(Build, TakesCoarserStepsToFitATapeUnlessTheGameHasChosen) {
    // The first is too much for the memory, and the second already for the packer.
    for (const int pictures : {70, 90}) {
        const Outcome<Build> tape = build(gallery(pictures), {Platform::zx});
        ASSERT_TRUE(tape) << tape.messages;
        EXPECT_THAT(tape->report, HasSubstr("steps of 4 pixels"));
    }
    EXPECT_FALSE(build(gallery(90, "spectrum_step 2\n"), {Platform::zx}));
}

TEST(Build, CompilesOnceIfItFailsOnATypo) {
    const Scratch scratch;
    const std::string game = scratch.write("game.pulo", replaced(meadow, "score += 10", "scroe += 10"));
    for (const Platform platform : {Platform::zx, Platform::gb}) {
        int reads = 0;
        EXPECT_FALSE(build({.path = game, .on_read = [&](const std::string&) { ++reads; }}, {platform}));
        EXPECT_EQ(reads, 1);
    }
}

}  // namespace
}  // namespace pulo::support
