// The command line, as its users and their scripts see it.
#include <gmock/gmock.h>

#include "support/little_games.hpp"
#include "support/process.hpp"

namespace pulo::support {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Cli : public testing::Test {
protected:
    Cli() {
        here_.write("meadow/game.pulo", meadow);
        here_.write("counter.pulo", counter);
        here_.write("room.agd", waiting_room);
        here_.write("right.keys", "20 R\n");
    }

    /// The line is split at its spaces, and a `~` stands for a space.
    Finished pulo(const std::string& line, std::optional<rlim_t> largest_file = {}) const {
        std::vector<std::string> words{PULO_PROGRAM};
        std::istringstream stream(line);
        for (std::string word; stream >> word; words.push_back(word)) std::replace(word.begin(), word.end(), '~', ' ');
        return run_to_end({words,
                           here_.folder(),
                           {{"DISPLAY", ""},
                            {"WAYLAND_DISPLAY", ""},
                            {"SDL_VIDEODRIVER", ""},
                            {"XDG_RUNTIME_DIR", ""},
                            {"XDG_DATA_HOME", here_.path("data")}},
                           largest_file});
    }

    std::string succeeds(const std::string& line) const {
        const Finished finished = pulo(line);
        EXPECT_EQ(finished.status, 0) << line << "\n" << finished.errors;
        return finished.output;
    }

    std::string fails(const std::string& line, int status = 1) const {
        const Finished finished = pulo(line);
        EXPECT_EQ(finished.status, status) << line << "\n" << finished.errors;
        return finished.errors;
    }

    Scratch here_;
};

TEST_F(Cli, HelpIsEnoughToGetStarted) {
    const std::string help = succeeds("--help");
    EXPECT_THAT(help, HasSubstr("pulo new my-game"));
    for (const std::string command : {"new", "play", "check", "run", "build", "import", "preview", "solve"}) {
        EXPECT_THAT(help, HasSubstr("  " + command + " "));
        EXPECT_THAT(succeeds(command + " --help"), HasSubstr("Example:\n  pulo " + command));
    }
    EXPECT_THAT(succeeds("--version"), testing::MatchesRegex("pulo [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(Cli, AWrongCommandLineGivesStatusTwo) {
    for (const char* line : {"",
                             "jump",
                             "check",
                             "check meadow extra",
                             "check meadow --fast",
                             "run meadow",
                             "run meadow --ticks",
                             "run meadow --ticks -1",
                             "run meadow --ticks ten",
                             "run meadow --ticks 1 --seed 65536",
                             "run meadow --ticks 1 --trace",
                             "run meadow --ticks 1 --watch scroe",
                             "build meadow -o a.gb",
                             "build meadow --target gb",
                             "build meadow --target nes -o a.nes",
                             "new a --from racer",
                             "import room.agd",
                             "solve meadow -o a.keys",
                             "preview a.png --target web -o b.png",
                             "check meadow run meadow"}) {
        EXPECT_NE(fails(line, 2), "") << line;
    }
    EXPECT_THAT(fails("biuld meadow", 2), HasSubstr("did you mean 'build'?"));
    EXPECT_THAT(fails("run meadow --tick 3", 2), HasSubstr("did you mean '--ticks'?"));
    EXPECT_THAT(fails("meadow", 2), HasSubstr("pulo play meadow"));
}

TEST_F(Cli, MessagesGiveThePlaceTheLineAndACaret) {
    here_.write("meadow/game.pulo", replaced(meadow, "score += 10", "scroe += 10"));
    for (const char* line : {"check meadow", "run meadow --ticks 1", "build meadow --target gb -o a.gb", "play meadow",
                             "solve meadow --until best -o a.keys"}) {
        const Finished finished = pulo(line);
        EXPECT_EQ(finished.status, 1);
        EXPECT_EQ(finished.output, "");
        EXPECT_THAT(finished.errors,
                    AllOf(StartsWith("meadow/game.pulo:12:9: error: "), HasSubstr("did you mean 'score'?"),
                          HasSubstr("\n            scroe += 10\n            ^\n")));
    }
}

TEST_F(Cli, AMissingGameOrReplayIsNamed) {
    here_.write("other/main.pulo", counter);
    EXPECT_THAT(fails("check meadov"), HasSubstr("did you mean 'meadow'?"));
    EXPECT_THAT(fails("check other"), HasSubstr("did you mean 'other/main.pulo'?"));
    EXPECT_THAT(fails("check right.keys"), HasSubstr("'right.keys' is not a game"));
    EXPECT_THAT(fails("run meadow --keys none.keys"), HasSubstr("cannot read 'none.keys'"));
    EXPECT_THAT(fails("preview none.png -o a.png"), HasSubstr("none.png"));
}

TEST_F(Cli, RunWatchesAtTheTopOfEachTick) {
    here_.write("a.keys", "1 R\n1 B\n");
    EXPECT_EQ(succeeds("run meadow --keys a.keys --ticks 3 --watch score,Hero.x,Bug.y"),
              "0 score=0 Hero.x=19 Bug.y=-\n1 score=0 Hero.x=21 Bug.y=-\n2 score=0 Hero.x=21 Bug.y=16\n");
    EXPECT_EQ(succeeds("run counter.pulo --ticks 0 --watch total"), "");
}

TEST_F(Cli, RunTakesASeed) {
    here_.write("dice.pulo", meadow + "var roll = 0\non start { roll = random(10000) }\n");
    const auto roll = [&](const std::string& seed) {
        return succeeds("run dice.pulo --ticks 1 --watch roll --seed " + seed);
    };
    EXPECT_EQ(roll("5"), roll("5"));
    EXPECT_NE(roll("5"), roll("6"));
}

TEST_F(Cli, RunMakesAReplayIntoATestAndNeverTouchesSaves) {
    succeeds("run meadow --keys right.keys --expect score~==~10 --expect best==1");
    EXPECT_THAT(fails("run meadow --keys right.keys --expect score==10 --expect best==2"),
                HasSubstr("'best==2' is not true after 20 ticks"));
    EXPECT_THAT(fails("run meadow --ticks 1 --expect scroe", 2), HasSubstr("did you mean 'score'?"));
    EXPECT_FALSE(here_.has("data"));
}

TEST_F(Cli, RunRecordsPicturesAndSound) {
    succeeds("run meadow --keys right.keys --ticks 30 --screenshot a.png --gif a.gif --wav a.wav");
    EXPECT_THAT(here_.read("a.png"), StartsWith("\x89PNG"));
    EXPECT_THAT(here_.read("a.gif"), StartsWith("GIF89a"));
    EXPECT_EQ(here_.read("a.wav").size(), 44 + 2 * 44100);
    EXPECT_THAT(succeeds("preview a.png -o b.png"), HasSubstr("160 by 144"));
    succeeds("run meadow --ticks 1 --screenshot a.png --scale 2 --look gb");
    EXPECT_THAT(succeeds("preview a.png -o b.png"), HasSubstr("320 by 288"));
}

TEST_F(Cli, RunStopsAtAFault) {
    here_.write("a.keys", "2 -\n1 UB\n");
    const Finished finished = pulo("run meadow --keys a.keys --ticks 10 --watch score --screenshot a.png");
    EXPECT_EQ(finished.status, 1);
    EXPECT_EQ(finished.output, "0 score=0\n1 score=0\n2 score=0\n");
    EXPECT_THAT(finished.errors, StartsWith("meadow/game.pulo:17:"));
    EXPECT_TRUE(here_.has("a.png"));
}

TEST_F(Cli, RunTracesAnMpagdGameAndDoesNotWaitForEver) {
    EXPECT_THAT(succeeds("run room.agd --unattended --trace --keys right.keys --ticks 2"),
                testing::MatchesRegex("0 screen=0 [^\n]*sprites=0:0,0,0,32,56\n1 [^\n]*sprites=0:0,0,0,34,56\n"));
    const Finished waiting = pulo("run room.agd --trace --ticks 2");
    EXPECT_EQ(waiting.status, 0);
    EXPECT_EQ(waiting.output, "");
    EXPECT_THAT(waiting.errors, HasSubstr("--unattended"));
}

TEST_F(Cli, BuildWritesSymbolsAListingAndItsCost) {
    for (const std::string target : {"zx", "gb"}) {
        EXPECT_THAT(succeeds("build counter.pulo --listing -o out/game.bin --target " + target), HasSubstr(" free"));
        EXPECT_THAT(here_.read("out/game.sym"),
                    AllOf(testing::ContainsRegex("00:[0-9A-Fa-f]{4} tick\n"), HasSubstr(" total\n")));
        EXPECT_THAT(here_.read("out/game.lst"), HasSubstr("total += 1"));
    }
    EXPECT_EQ(here_.read("out/game.bin").size(), 32768);
    EXPECT_THAT(fails("build room.agd --target gb -o a.gb"), HasSubstr("--target zx"));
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

TEST_F(Cli, AFullStandardOutputIsReported) {
    EXPECT_THAT(pulo("run counter.pulo --ticks 5000 --watch total", 4096).errors, HasSubstr("cannot write"));
}

TEST_F(Cli, NoOutputReplacesWhatItWasMadeFrom) {
    fails("build counter.pulo --target zx -o ./counter.pulo");
    fails("run meadow --keys right.keys --gif right.keys");
    EXPECT_THAT(fails("play counter.pulo --record counter.pulo"), HasSubstr("part of the game"));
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

TEST_F(Cli, SolveWritesAReplayOrSaysWhatItKnows) {
    EXPECT_THAT(succeeds("solve counter.pulo --until total==3 -o a.keys"), StartsWith("Found a way"));
    succeeds("run counter.pulo --keys a.keys --expect total==3");
    here_.write("stuck.pulo", replaced(counter, "total += 1", "total = 1"));
    const Finished stuck = pulo("solve stuck.pulo --until total==3 -o b.keys");
    EXPECT_EQ(stuck.status, 1);
    EXPECT_THAT(stuck.output, HasSubstr("tried every reachable state"));
    EXPECT_THAT(pulo("solve meadow --until score==20 --memory 1 --time 1 -o b.keys").output, StartsWith("Gave up"));
    EXPECT_FALSE(here_.has("b.keys"));
}

TEST_F(Cli, PlayWithNoDisplayPointsToRun) {
    EXPECT_THAT(fails("play meadow"),
                AllOf(StartsWith("pulo: error: there is no display"), HasSubstr("pulo run meadow")));
}

TEST_F(Cli, AGameReadsOutsideItsFolderOnlyIfAllowed) {
    here_.write("common/more.pulo", "var more = 1\n");
    here_.write("meadow/game.pulo", "use \"../common/more.pulo\"\n" + meadow);
    EXPECT_THAT(fails("check meadow"), HasSubstr("--allow"));
    succeeds("check --allow common meadow");
}

TEST_F(Cli, AGameSendsNoControlCodesToTheTerminal) {
    here_.write("a\x1b[2J.pulo", "use \"\\x1b[2J\\x9b.pulo\" // \x1b[2J \xC2\x9B\n");
    here_.write("b\x1b[2J.pulo",
                "family note { setting words: text }\nsetting first: note = \"\\x1b[2J\\x9b\"\n"
                "var which = first\n" +
                    counter);
    for (const char* line : {"check a\x1b[2J.pulo", "check b\x1b[2J.pulo", "run b\x1b[2J.pulo --ticks 1 --watch which",
                             "build b\x1b[2J.pulo --target gb -o \x1b[2J.gb", "\x1b[2J"}) {
        const Finished finished = pulo(line);
        EXPECT_THAT(finished.output + finished.errors,
                    AllOf(HasSubstr("[2J"), Not(HasSubstr("\x1b")), Not(HasSubstr("\xC2\x9B"))));
    }
}

}  // namespace
}  // namespace pulo::support
