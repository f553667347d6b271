#include <gif_lib.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <cstring>
#include <numeric>

#include "pulo/pulo.hpp"
#include "support/little_games.hpp"
#include "support/scratch.hpp"

namespace pulo::support {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Keys, ReadTheSameHoweverTheyWereSaved) {
    const Replay plain = *Replay::parse("2 -\n3 RA\n1 4\n");
    EXPECT_EQ(plain.text(), "2 -\n3 RA\n1 4\n");
    EXPECT_EQ(plain.at(2), key::right | key::jump);
    EXPECT_EQ(plain.at(6), 0);
    EXPECT_EQ(*Replay::parse("\uFEFF# start\r\n\r\n2\t-  # wait\r\n0 L\r\n1\u00A0ar\r2 R A\n 1 4"), plain);
}

TEST(Keys, ReportEachMistakeWithItsPlace) {
    const Outcome<Replay> replay = Replay::parse("1 R\nR 2\n3\n4 RX\n-1 L\n99999999999999999999 L\n", "a.keys");
    EXPECT_FALSE(replay);
    for (const char* part :
         {"a.keys:2:1: error", "a.keys:3:2: error", "a.keys:4:4: error: 'X'", "a.keys:5:1", "a.keys:6:1"}) {
        EXPECT_THAT(replay.messages, HasSubstr(part));
    }
    EXPECT_THAT(Replay::parse(std::string("\xFF\xFE"
                                          "1\0",
                                          4))
                    .messages,
                HasSubstr("UTF-8"));
}

TEST(Keys, CanBeCutAndLengthened) {
    Replay replay = *Replay::parse("3 L\n3 R\n1000000000 U\n1000000000 U\n");
    EXPECT_EQ(*Replay::parse(replay.text()), replay);
    replay.resize(4);
    replay.resize(6);
    EXPECT_EQ(replay.text(), "3 L\n1 R\n2 -\n");
}

class GameFolder : public testing::Test {
protected:
    GameFolder() { scratch_.write("secret.pulo", "var secret = 1 password\n"); }

    std::string messages_for(const std::string& used, std::vector<std::string> allowed = {}) {
        scratch_.write("game/game.pulo", "use \"" + used + "\"\n" + counter);
        return Game::compile({.path = scratch_.path("game"), .allowed_folders = std::move(allowed)}).messages;
    }

    Scratch scratch_;
};

TEST_F(GameFolder, IsAllThatAGameCanRead) {
    scratch_.write("game-two/secret.pulo", "password");
    scratch_.write("game/game.pulo", "");
    std::filesystem::create_symlink("../secret.pulo", scratch_.path("game/link.pulo"));
    std::filesystem::create_directory_symlink("..", scratch_.path("game/up"));
    for (const std::string& used :
         std::vector<std::string>{"../secret.pulo", "..\\\\SECRET.pulo", "../secrit.pulo", "link.pulo", "LINK.pulo",
                                  "up/secret.pulo", "../game-two/secret.pulo", scratch_.path("secret.pulo")}) {
        const std::string messages = messages_for(used);
        EXPECT_THAT(messages, HasSubstr("outside the game's folder")) << used;
        EXPECT_THAT(messages, testing::Not(testing::AnyOf(HasSubstr("password"), HasSubstr("'../secret.pulo'?"))))
            << used;
    }
}

TEST_F(GameFolder, CanBeWidenedByTheUser) {
    scratch_.write("common/more.pulo", "var more = 1\n");
    EXPECT_EQ(messages_for("../common/more.pulo", {scratch_.path("common/")}), "");
}

TEST_F(GameFolder, IsReadInAnyCase) {
    scratch_.write("game/Parts/MORE.PULO", "var more = 1\n");
    EXPECT_EQ(messages_for("parts/more.pulo"), "");
    scratch_.write("game/CHA\u0303O.pulo", "var floor = 1\n");
    EXPECT_EQ(messages_for("chão.pulo"), "");
    scratch_.write("jogo ação 1.2/GAME.PULO", counter);
    EXPECT_EQ(game_of(Source{.path = scratch_.path("jogo ação 1.2")}).title(), "jogo ação 1.2");
}

TEST_F(GameFolder, NeverHangsOnAPipe) {
    scratch_.write("game/game.pulo", "");
    ASSERT_EQ(mkfifo(scratch_.path("game/pipe.pulo").c_str(), 0600), 0);
    EXPECT_THAT(messages_for("pipe.pulo"), HasSubstr("it is not a file"));
}

TEST(Output, IsAllOrNothing) {
    const Scratch scratch;
    scratch.write("a", "old");
    const auto written =
        write_files({{scratch.path("a"), "new"}, {scratch.path("made/b"), "new"}, {scratch.path("a/c"), "new"}});
    EXPECT_THAT(written.messages, HasSubstr("cannot write"));
    EXPECT_EQ(scratch.read("a"), "old");
    EXPECT_THAT(scratch.list(), ElementsAre("a"));
}

TEST(Output, GoesThroughALinkAndIntoNewFolders) {
    const Scratch scratch;
    std::filesystem::create_symlink(scratch.write("real", "old"), scratch.path("link"));
    EXPECT_TRUE(write_files({{scratch.path("link"), "new"}, {scratch.path("x/y/z"), "deep"}}));
    EXPECT_EQ(scratch.read("real") + scratch.read("x/y/z"), "newdeep");
}

TEST(Saves, BelongToOneGameHoweverItIsNamed) {
    const Scratch scratch;
    scratch.write("one/walker/game.pulo", "");
    scratch.write("two/walker/game.pulo", "");
    const auto place = [&](const std::string& game) { return SaveFile("saves", scratch.path(game)).path(); };
    EXPECT_EQ(place("one/walker/"), place("two/../one/walker/game.pulo"));
    EXPECT_NE(place("one/walker"), place("two/walker"));
}

TEST(Saves, AreSetAsideWhenDamaged) {
    const Scratch scratch;
    const SaveFile file(scratch.folder(), "game.pulo");
    const std::string name = std::filesystem::path(file.path()).filename();
    const std::string saved = Play(game_of("saved var best = 12\nfunction main() {}")).saved();
    EXPECT_EQ(*file.load(), "");
    ASSERT_TRUE(file.store(saved));
    EXPECT_EQ(*file.load(), saved);

    int number = 0;
    for (const std::string& damaged : {saved.substr(0, saved.size() - 2), replaced(saved, "12", "13"),
                                       replaced(saved, "save 1", "save 2"), std::string()}) {
        scratch.write(name, damaged);
        const Outcome<std::string> loaded = file.load();
        EXPECT_EQ(*loaded, "");
        EXPECT_THAT(loaded.messages, HasSubstr("warning: the game's save is damaged"));
        EXPECT_EQ(scratch.read(name + ".damaged-" + std::to_string(++number)), damaged);
    }
}

TEST(Saves, KeepAVariableThatAnEditTookOutForAWhile) {
    const Scratch scratch;
    const SaveFile file(scratch.folder(), "game.pulo");
    const std::string both = "saved var best = 0\nsaved var plays = 0\n";
    ASSERT_TRUE(file.store(Play(game_of(both + "function main() { best = 500 }")).saved()));
    ASSERT_TRUE(file.store(Play(game_of("saved var plays = 0\nfunction main() { plays = 2 }")).saved()));
    const Play later(game_of(both + "function main() {}"), *file.load());
    EXPECT_EQ(later.read("best")->text + " " + later.read("plays")->text, "500 2");
}

/// Plays a GIF back.
struct Film {
    explicit Film(const std::string& bytes) {
        const Scratch scratch;
        GifFileType* gif = DGifOpenFileName(scratch.write("a.gif", bytes).c_str(), nullptr);
        if (gif == nullptr || DGifSlurp(gif) != GIF_OK) throw std::runtime_error("not a GIF");
        Picture picture{gif->SWidth, gif->SHeight};
        picture.rgba.resize(4 * static_cast<std::size_t>(gif->SWidth) * static_cast<std::size_t>(gif->SHeight), 255);
        for (int frame = 0; frame < gif->ImageCount; ++frame) {
            const GifImageDesc& part = gif->SavedImages[frame].ImageDesc;
            for (int at = 0; at < part.Width * part.Height; ++at) {
                const int pixel = (part.Top + at / part.Width) * picture.width + part.Left + at % part.Width;
                std::memcpy(&picture.rgba[4 * static_cast<std::size_t>(pixel)],
                            &part.ColorMap->Colors[gif->SavedImages[frame].RasterBits[at]], 3);
            }
            GraphicsControlBlock control{};
            DGifSavedExtensionToGCB(gif, frame, &control);
            pictures.push_back(picture);
            delays.push_back(control.DelayTime);
        }
        DGifCloseFile(gif, nullptr);
    }

    std::vector<Picture> pictures;
    std::vector<int> delays;
};

/// Each pixel up to the count has a colour of its own.
Picture many_colours(std::size_t count) {
    Picture picture{32, 32, std::vector<std::uint8_t>(std::size_t{4} * 32 * 32, 255)};
    for (std::size_t at = 0; at < count; ++at) {
        picture.rgba[4 * at] = static_cast<std::uint8_t>(at);
        picture.rgba[4 * at + 1] = static_cast<std::uint8_t>(at / 4);
    }
    return picture;
}

TEST(Gif, HoldsThePicturesExactlyAndKeepsTime) {
    GifEncoder gif;
    for (const std::size_t count : {0U, 70U, 70U, 200U}) gif.add(many_colours(count), 1.0 / 30);
    const Film film(gif.finish());
    EXPECT_THAT(film.pictures, ElementsAre(many_colours(0), many_colours(70), many_colours(200)));
    EXPECT_THAT(film.delays, ElementsAre(3, 7, 3));
}

TEST(Gif, EnlargesItsPicturesAndPassesOverMisshapenOnes) {
    GifEncoder gif(3);
    for (const Picture& picture :
         {Picture{9, 9, {1}}, many_colours(40), enlarged(many_colours(1), 2), many_colours(45)})
        gif.add(picture, 1);
    EXPECT_THAT(Film(gif.finish()).pictures, ElementsAre(enlarged(many_colours(40), 3), enlarged(many_colours(45), 3)));
}

TEST(Gif, PassesOverPicturesThatAreTooBriefAndMergesTooManyColours) {
    GifEncoder gif;
    for (std::size_t frame = 0; frame < 60; ++frame) gif.add(many_colours(1000 - frame), 1.0 / 60);
    const Film film(gif.finish());
    EXPECT_THAT(film.delays, testing::Each(testing::Ge(2)));
    EXPECT_NEAR(std::accumulate(film.delays.begin(), film.delays.end(), 0), 100, 1);
}

}  // namespace
}  // namespace pulo::support
