// The command line, as its users and their scripts see it.
#include "cli/cli.hpp"

namespace pulo::support {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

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
                             "run meadow --ticks 1 --ticks 2",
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
    EXPECT_THAT(waiting.errors, AllOf(HasSubstr("waiting at room.agd:10 "), HasSubstr("--unattended")));
}

TEST_F(Cli, BuildWritesSymbolsAListingAndItsCost) {
    for (const std::string target : {"zx", "gb"}) {
        EXPECT_THAT(succeeds("build counter.pulo --listing -o out/game.bin --target " + target), HasSubstr(" free"));
        EXPECT_THAT(here_.read("out/game.sym"),
                    AllOf(testing::ContainsRegex("00:[0-9A-Fa-f]{4} tick\n"), HasSubstr(" total\n")));
        EXPECT_THAT(here_.read("out/game.lst"), HasSubstr("total += 1"));
    }
    EXPECT_EQ(here_.read("out/game.bin").size(), 32768);
    succeeds("import room.agd -o room");
    for (const std::string game : {"room.agd", "room"}) {
        EXPECT_THAT(fails("build " + game + " --target gb -o a.gb"), HasSubstr("--target zx"));
    }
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

TEST_F(Cli, SolveKeepsToItsTimeWhateverItIsGiven) {
    here_.write("endless.keys", "1000000000 -\n1000000000 L\n1000000000 R\n");
    EXPECT_THAT(pulo("solve meadow --keys endless.keys --until best>5 --time 1 -o a.keys").output,
                StartsWith("Gave up"));
    here_.write("hang.pulo", replaced(counter, "total += 1", "while total != 1 { total += 2 }"));
    const Finished hung = pulo("solve hang.pulo --until total==1 --time 1 -o a.keys");
    EXPECT_THAT(hung.output, StartsWith("Gave up"));
    EXPECT_THAT(hung.errors, HasSubstr("they are in a.fault.keys"));
}

TEST_F(Cli, WhatIsPastALimitIsRefused) {
    for (const std::string option : {"--gif", "--wav"}) {
        EXPECT_THAT(fails("run meadow --ticks 108001 " + option + " long"), HasSubstr("at most 60 minutes"));
    }
    EXPECT_FALSE(here_.has("long"));
    EXPECT_THAT(fails("run meadow --keys /dev/zero"), HasSubstr("larger than 8 MB"));
}

TEST_F(Cli, EveryCommandTakesCapitalsSpacesAndOtherScriptsInPaths) {
    here_.write("meu jogo 遊/ÁGUA.PULO", meadow);
    here_.write("meu jogo 遊/OLD ONE.AGD", waiting_room);
    here_.write("meu jogo 遊/GO.KEYS", "20 R\r\n");
    for (std::string line :
         {"new @novo~игра", "check @novo~игра", "check @ÁGUA.PULO", "import @OLD~ONE.AGD -o @old~遊", "check @old~遊",
          "run @ÁGUA.PULO --keys @GO.KEYS --expect score==10 --screenshot @A~遊.PNG --gif @A.GIF --wav @A.WAV",
          "preview @A~遊.PNG --target ZX -o @B.PNG", "build @ÁGUA.PULO --target web -o @A.HTML",
          "build @OLD~ONE.AGD --target zx -o @A~遊.TAP", "solve @ÁGUA.PULO --until score==10 -o @遊.KEYS"}) {
        while (line.find('@') != std::string::npos) line = replaced(line, "@", "meu~jogo~遊/");
        succeeds(line);
    }
    EXPECT_TRUE(here_.has("meu jogo 遊/A 遊.sym"));
}

TEST_F(Cli, ShellsCompleteItsWords) {
    here_.write("pulo.bash", succeeds("reference bash"));
    here_.write("pulo.fish", succeeds("reference fish"));
    here_.write("pulo.zsh", succeeds("reference zsh"));
    const auto shell = [&](const std::string& name, const std::string& script) {
        return run_to_end({{name, "-c", script}, here_.folder(), {{"HOME", here_.folder()}}}).output;
    };
    EXPECT_EQ(
        shell("bash", ". ./pulo.bash; COMP_WORDS=(pulo build) COMP_CWORD=3; _pulo pulo g --target; echo $COMPREPLY"),
        "gb\n");
    EXPECT_EQ(shell("fish", "source pulo.fish; complete -C 'pulo reference m'; complete -C 'pulo run --ticks '"),
              "man\n");
    EXPECT_THAT(shell("zsh", "_arguments() { print -l -- $@ }; words=(pulo run -) CURRENT=3; . ./pulo.zsh"),
                HasSubstr("\n*--expect=[Fail unless this is true at the end]: :()\n"));
}

TEST_F(Cli, PlayWithNoDisplayPointsToRun) {
    EXPECT_THAT(fails("play meadow"),
                AllOf(StartsWith("pulo: error: there is no display"), HasSubstr("pulo run meadow")));
}

}  // namespace
}  // namespace pulo::support
