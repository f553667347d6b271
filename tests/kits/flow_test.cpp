// The flow of a game, its buttons and its text.
#include "kits/scene.hpp"

namespace pulo::kits {
namespace {

TEST(Buttons, AreTheSameForTheHudAsForTheTick) {
    Scene game(jumper + "var seen = 0\non hud { seen = int(held(up)) + 2 * int(pressed(up)) + 4 * int(released(up)) }",
               flat);
    for (const auto& [keys, seen] :
         {std::pair(up, 3), std::pair(up, 1), std::pair(nothing, 4), std::pair(nothing, 0)}) {
        game.step(keys);
        EXPECT_EQ(game["seen"], seen);
    }
}

TEST(Buttons, APressAndAReleaseEachLastOneTick) {
    Scene game(jumper + R"(
        var presses = 0
        var releases = 0
        on tick {
            if pressed(action) { presses += 1 }
            if released(action) { releases += 1 }
        })",
               flat);
    game.step(action, 3);
    EXPECT_EQ(std::pair(game["presses"], game["releases"]), std::pair(1, 0));
    game.step(nothing, 3);
    EXPECT_EQ(std::pair(game["presses"], game["releases"]), std::pair(1, 1));
}

const std::string two_levels = R"(
starting_lives 2
var score = 0
saved var plays = 0
actor Hero is Jumper {
    on touch_tile gem {
        score += 1
        next_level()
    }
}
on title_screen { say(4, "HELLO") }
on start { plays += 1 }
)";

TEST(Flow, GoesFromTheTitleThroughItsLevelsToTheEnding) {
    Scene game(two_levels + level_source("Second", {"*H........", "##########"}, two_levels),
               {"H*........", "##########"});
    game.step(right, 10);
    EXPECT_EQ(game.text("mode"), "at_title");
    game.step(jump);
    game.step(right, interlude + 1);
    EXPECT_EQ(game.text("current_level"), "Second");
    game.step(left, interlude + 10);
    EXPECT_EQ(game.text("mode"), "finished");
    EXPECT_EQ(game["score"], 2);
    game.step(start);
    EXPECT_EQ(game.text("mode"), "at_title");
    game.step(jump);
    EXPECT_EQ(game["score"], 0);
    EXPECT_EQ(game["plays"], 2);
}

TEST(Flow, APitCostsLivesUntilTheGameIsOver) {
    Scene game(two_levels, {"H.........", ".#########"});
    game.step(start);
    game.step(nothing, 120);
    EXPECT_EQ(game.text("mode"), "lost");
    EXPECT_EQ(game["lives"], 0);
    game.step(jump);
    EXPECT_EQ(game["lives"], 2);
}

TEST(Flow, APauseStopsTheWorldAndLeavesNoMark) {
    Scene game(jumper, flat);
    game.step(nothing);
    const Picture before = game.play().picture();
    game.step(start);
    game.step(right, 20);
    EXPECT_NE(game.play().picture(), before);
    game.step(start);
    EXPECT_EQ(game.play().picture(), before);
}

TEST(Flow, RetryingFromThePauseScreenPutsEverythingBack) {
    Scene game("can_retry\nactor Box is Pushable {}\n" + jumper, {"HB.*......", "##########"});
    const Picture at_first = game.play().picture();
    const std::vector<Body> actors = game.all();
    game.step(right, 40);
    game.step(start);
    game.step(action, interlude + 1);
    EXPECT_EQ(game.all(), actors);
    EXPECT_EQ(game.play().picture(), at_first);
    EXPECT_EQ(game["lives"], 1);
}

Picture shown(const std::string& calls) {
    Scene game(jumper + "on hud { " + calls + " }", flat);
    game.step(nothing);
    return game.play().picture();
}

Picture after_saying(const std::string& in_every_tick, Keys keys = nothing) {
    Scene game("letter_limit 30\nvar n = 0\n" + jumper + "on tick {\nn += 1\n" + in_every_tick + "\n}",
               {"H" + std::string(29, '.'), std::string(30, '#')});
    game.step(keys, 100);
    game.step(nothing, 10);
    return game.play().picture();
}

TEST(Text, ThatIsClearedAndSaidInEveryTickStandsWhole) {
    const std::string menu = "say_at(2, 2, \"FIRST CHOICE\")\nsay_at(2, 4, \"SECOND CHOICE\")\n";
    EXPECT_EQ(after_saying("clear_text()\nsay_at(0, n % 3, \">\")\n" + menu),
              after_saying("say_at(0, 2, \">\")\n" + menu));
    EXPECT_EQ(after_saying("clear_text()\nif n < 105 { say(7, \"ANOTHER LONG PAGE\") } else {\n" + menu + "}"),
              after_saying(menu));
}

TEST(Text, LeavesNothingBehindWhenTheCameraGoesOn) {
    EXPECT_EQ(after_saying("if n > 60 and n < 70 { say(3, \"WAIT A MOMENT\") } else { clear_text() }", right),
              after_saying("", right));
}

TEST(Text, ANumberIsWrittenWhateverStoodThereBefore) {
    const Picture wanted = shown(R"(print(0, 0, "00042"))");
    for (const std::string before : {R"(print(2, 0, "HI"))", "print_number(4, 0, 7, 1)", "clear_hud()"}) {
        EXPECT_EQ(shown("print_number(0, 0, 42)\n" + before + "\nprint_number(0, 0, 42)"), wanted) << before;
    }
    EXPECT_EQ(shown("print_number(0, 0, 42, 2)\nprint_number(0, 0, 42)"), wanted);
    EXPECT_EQ(shown("print_number(0, 0, -32768, 6)"), shown(R"(print(0, 0, "-32768"))"));
}

TEST(Text, NumbersAreWrittenWithZerosAndASign) {
    EXPECT_EQ(shown("print_number(1, 0, 32767)\nprint_number(8, 1, 1234, 2)\nprint_number(17, 1, -5, 3)"),
              shown(R"(print(1, 0, "32767")
                       print(8, 1, "34       -05 and more than fits"))"));
    EXPECT_NE(shown("print_number(0, 0, 1)"), shown("print_number(0, 0, 2)"));
}

}  // namespace
}  // namespace pulo::kits
