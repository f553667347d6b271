// Nothing of the user's is lost, and a downloaded game keeps to its own folder.
#include <sys/stat.h>

#include "cli/cli.hpp"
#include "pulo/media.hpp"

namespace pulo::support {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string blank_picture() { return encode_png({16, 16, std::vector<std::uint8_t>(std::size_t{4} * 16 * 16, 255)}); }

std::string map_with(const std::string& tileset, const std::string& objects = "") {
    return R"(<map version="1.8" orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">)" +
           tileset + R"(<layer name="a" width="1" height="1"><data encoding="csv">1</data></layer><objectgroup>)" +
           objects + "</objectgroup></map>";
}

std::string tileset_of(const std::string& picture) {
    return R"(<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1">)"
           R"(<image source=")" +
           picture + R"("/></tileset>)";
}

TEST_F(Cli, AFailedBuildLeavesTheLastOutputWhole) {
    here_.write("out/game.gb", "last");
    const Finished full = pulo("build counter.pulo --target gb -o out/game.gb", 4096);
    EXPECT_EQ(full.status, 1);
    EXPECT_THAT(full.errors, HasSubstr("cannot write 'out/game.gb'"));
    here_.write("counter.pulo", "function main() { oops }");
    fails("build counter.pulo --target gb -o out/game.gb");
    EXPECT_EQ(here_.read("out/game.gb"), "last");
    EXPECT_THAT(here_.list("out"), ElementsAre("game.gb"));
}

TEST_F(Cli, AFullStandardOutputIsReportedAndEndsTheRun) {
    EXPECT_THAT(pulo("run counter.pulo --ticks 1000000000000 --watch total", 4096).errors, HasSubstr("cannot write"));
}

TEST_F(Cli, NoOutputReplacesWhatItWasMadeFrom) {
    fails("build counter.pulo --target zx -o ./counter.pulo");
    fails("run meadow --keys right.keys --gif right.keys");
    EXPECT_THAT(fails("play counter.pulo --record counter.pulo"), HasSubstr("made from"));
    EXPECT_EQ(here_.read("counter.pulo"), counter);
    EXPECT_EQ(here_.read("right.keys"), "20 R\n");
}

TEST_F(Cli, NewGivesEachExampleAndNeverOverwrites) {
    for (const std::string name : {"crates", "walker", "runner"}) {
        const std::string folder = " meu~jogo/" + name;
        succeeds(("new --from " + name).append(folder));
        EXPECT_EQ(pulo("check" + folder).errors, "");
    }
    EXPECT_THAT(fails("new meadow"), HasSubstr("already exists"));
    EXPECT_THAT(here_.list("meadow"), ElementsAre("game.pulo"));
    EXPECT_EQ(here_.read("meadow/game.pulo"), meadow);
    EXPECT_EQ(pulo("new half/way", 1000).status, 1);
    EXPECT_FALSE(here_.has("half"));
}

TEST_F(Cli, ImportGivesTheSameGameAndNeverOverwrites) {
    succeeds("import room.agd -o room");
    const std::string options = " --unattended --trace --keys right.keys --ticks 50";
    EXPECT_EQ(succeeds("run room" + options), succeeds("run room.agd" + options));
    EXPECT_THAT(fails("import room.agd -o meadow"), HasSubstr("already exists"));
    EXPECT_THAT(here_.list("meadow"), ElementsAre("game.pulo"));
}

TEST_F(Cli, AGameReadsOutsideItsFolderOnlyIfAllowed) {
    here_.write("common/more.pulo", "var more = 1\n");
    here_.write("meadow/game.pulo", "use \"../common/more.pulo\"\n" + meadow);
    EXPECT_THAT(fails("check meadow"), HasSubstr("--allow"));
    succeeds("check --allow common meadow");
}

TEST_F(Cli, NoOutputReplacesAnyGamesSources) {
    const std::string text = replaced(meadow, "hitbox 8, 8", "sprite \"art/bug.png\"");
    here_.write("meadow/game.pulo", text);
    here_.write("meadow/art/bug.png", blank_picture());
    here_.write("meadow/UNUSED.PULO", "// an idea\n");
    here_.write("cat.png", blank_picture());
    for (const char* line :
         {"preview cat.png -o meadow/art/bug.png", "preview cat.png -o meadow/game.pulo", "preview cat.png -o cat.png",
          "run room.agd --ticks 1 --screenshot meadow/art/bug.png", "run meadow --ticks 1 --wav meadow/art/bug.png",
          "build meadow --target web -o meadow/UNUSED.PULO", "build meadow --target web -o room.agd",
          "solve meadow --until false -o meadow/game.pulo", "play meadow --record meadow/art/bug.png"}) {
        EXPECT_THAT(fails(line), HasSubstr("write to another")) << line;
    }
    EXPECT_EQ(here_.read("meadow/game.pulo") + here_.read("meadow/art/bug.png"), text + blank_picture());
    for (int again = 0; again < 2; ++again) succeeds("run meadow --ticks 1 --screenshot meadow/art/shot.png");
}

TEST_F(Cli, NorThoseOfAGameThatIsBrokenOrSpeltOtherwise) {
    here_.write("odd/Game.pulo", "use \"oops");
    here_.write("cat.png", blank_picture());
    for (const std::string name : {"Maçã.PNG", "map.json", "jax.a03"}) here_.write("odd/" + name, blank_picture());
    for (const std::string name : {"Maçã.PNG", "MAÇÃ.png", "map.json", "jax.a03"}) {
        EXPECT_THAT(fails("preview cat.png -o odd/" + name), HasSubstr("may be part of a game")) << name;
    }
    EXPECT_THAT(fails("new odd"), HasSubstr("Game.pulo' already exists"));
    EXPECT_EQ(here_.list("odd").size(), 4U);
}

TEST_F(Cli, AFolderIsRefusedAsAnOutputBeforeTheWork) {
    EXPECT_THAT(fails("play counter.pulo --record meadow"), HasSubstr("is a folder"));
}

TEST_F(Cli, AFileIsOneFileInAnyCase) {
    here_.write("meadow/Кот.pulo", "var more = 1\n");
    here_.write("meadow/game.pulo", "use \"кот.pulo\"\nuse \"КОТ.PULO\"\n" + meadow);
    succeeds("check meadow");
}

TEST_F(Cli, AMachinesOwnPictureIsNeverPassedOverInSilence) {
    here_.write("meadow/game.pulo", replaced(meadow, "hitbox 8, 8", "sprite \"bug.png\""));
    here_.write("meadow/bug.png", blank_picture());
    std::filesystem::create_symlink(here_.write("cat.png", blank_picture()), here_.path("meadow/bug.zx.png"));
    EXPECT_THAT(fails("check meadow"), HasSubstr("'bug.zx.png': it is outside the game's folder"));
}

TEST_F(Cli, ABackslashInAPathIsNamed) {
    here_.write("meadow/game.pulo", replaced(meadow, "hitbox 8, 8", R"(sprite "art\tree.png")"));
    EXPECT_THAT(fails("check meadow"), HasSubstr("write / in a path"));
    here_.write("wide.keys", "５ R");
    EXPECT_THAT(fails("run counter.pulo --keys wide.keys"), HasSubstr("'５' (U+FF15) is not a plain digit"));
}

TEST_F(Cli, TheFilesBesideAnOutputReplaceNoSourceEither) {
    here_.write("a.sym", "var more = 1\n");
    here_.write("counter.pulo", "use \"a.sym\"\n" + counter);
    EXPECT_THAT(fails("build counter.pulo --target gb -o a.gb"), HasSubstr("'a.sym' is one of the files"));
    EXPECT_FALSE(here_.has("a.gb"));
    EXPECT_THAT(fails("run meadow --ticks 1 --gif a --wav ./a"), HasSubstr("two outputs"));
}

TEST_F(Cli, AGamesLinksAndPipesAreNotWrittenThrough) {
    here_.write("tiny/game.pulo", counter);
    std::filesystem::create_symlink(here_.write("diary", "mine"), here_.path("tiny/a.sym"));
    ASSERT_EQ(mkfifo(here_.path("tiny/b.sym").c_str(), 0600), 0);
    std::filesystem::create_directory_symlink(here_.folder(), here_.path("tiny/out"));
    for (const std::string output : {"a.gb", "b.gb", "a.sym", "out/diary"}) {
        EXPECT_THAT(fails("build tiny --target gb -o tiny/" + output), HasSubstr("leads out of the game's folder"));
    }
    EXPECT_EQ(here_.read("diary"), "mine");
    succeeds("build tiny --target gb -o tiny/a.gb --allow .");
}

TEST_F(Cli, EveryKindOfFileKeepsToTheGamesFolder) {
    here_.write("secret.png", blank_picture());
    here_.write("secret.tsx", tileset_of("secret.png"));
    here_.write("secret.tx", "<template><object/></template>");
    here_.write("lone/own.png", blank_picture());
    here_.write("lone/sprite.pulo", replaced(meadow, "hitbox 8, 8", "sprite \"../secret.png\""));
    EXPECT_THAT(fails("check lone/sprite.pulo"), HasSubstr("outside the game's folder"));

    here_.write("lone/mapped.pulo", meadow + "level Far { map \"far.tmx\" }\n");
    for (const std::string& map :
         {map_with(tileset_of("../secret.png")), map_with(tileset_of(here_.path("secret.png"))),
          map_with(R"(<tileset firstgid="1" source="../secret.tsx"/>)"),
          map_with(tileset_of("own.png"), R"(<object id="1" template="../secret.tx" x="0" y="0"/>)")}) {
        here_.write("lone/far.tmx", map);
        EXPECT_THAT(fails("check lone/mapped.pulo"), HasSubstr("outside the game's folder")) << map;
    }
    here_.write("lone/far.tmx", map_with(tileset_of("../secret.png")));
    EXPECT_THAT(fails("preview lone/far.tmx -o a.png"), HasSubstr("outside the game's folder"));

    here_.write("old/cave.apj", read_file("tests/fuzz/seeds/apj/cave.apj"));
    std::filesystem::create_symlink(here_.write("diary", "password"), here_.path("old/cave.msg"));
    std::filesystem::create_symlink(here_.path("diary"), here_.path("old/game.pulo"));
    std::filesystem::create_symlink("/dev/zero", here_.path("old/zero.agd"));
    for (const std::string name : {"cave.apj", "game.pulo", "zero.agd", ""}) {
        EXPECT_THAT(fails("check old/" + name),
                    AllOf(HasSubstr("outside the game's folder"), Not(HasSubstr("password"))));
    }
    std::filesystem::create_symlink("../room.agd", here_.path("old/shortcut.agd"));
    succeeds("check old/shortcut.agd");
}

TEST_F(Cli, AGameSendsNoControlCodesToTheTerminal) {
    const std::string codes = "\x1b[2J\xC2\x9B\xE2\x80\xAE\xE2\x81\xA6";  // NOLINT(misc-misleading-bidirectional)
    here_.write("a" + codes + ".pulo", "use \"\\x1b[2J\\x9b.pulo\" // " + codes + "\n");
    here_.write(
        "b" + codes + ".pulo",
        "family note { setting words: text }\nsetting first: note = \"\\x1b[2J\\x9b\"\nvar which = first\n" + counter);
    here_.write("c.agd", waiting_room + "SPRITE" + codes + "\n");
    here_.write("d.keys", "1 " + codes);
    here_.write("e.tmx", map_with(tileset_of(codes)));
    for (const char* pattern : {"check a@.pulo", "check b@.pulo", "run b@.pulo --ticks 1 --watch which",
                                "build b@.pulo --target gb -o @.gb", "check c.agd", "run meadow --keys d.keys",
                                "preview e.tmx -o e.png", "new @", "solve meadow --until @ -o f.keys", "@"}) {
        std::string line = pattern;
        while (line.find('@') != std::string::npos) line = replaced(line, "@", codes);
        const Finished finished = pulo(line);
        EXPECT_THAT(
            finished.output + finished.errors,
            AllOf(HasSubstr("[2J"), Not(HasSubstr("\x1b")), Not(HasSubstr("\xC2\x9B")), Not(HasSubstr("\xE2\x80\xAE")),
                  Not(HasSubstr("\xE2\x81\xA6"))))  // NOLINT(misc-misleading-bidirectional)
            << pattern;
    }
}

}  // namespace
}  // namespace pulo::support
