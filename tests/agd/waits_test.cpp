// Keys, menus and waits, for real and unattended.
#include "agd/small_game.hpp"

namespace pulo::agd::testing {
namespace {

constexpr bool attended = false;

void tap(Trial& trial, Keys keys) { trial.step(2).step(2, keys).step(2); }

TEST(Waits, ADelayTakesItsFrames) {
    Trial trial(SmallGame{"EVENT PLAYER DELAY 7 A CLOCK"});
    EXPECT_EQ(trial.step()["a"], 9);
    EXPECT_EQ(trial.play.frames(), 9U);
}

TEST(Waits, WaitKeyWantsAPressAndARelease) {
    const SmallGame game{"EVENT INTROMENU WAITKEY A 1"};
    EXPECT_EQ(Trial(game)["a"], 1);
    Trial trial(game, attended);
    EXPECT_EQ(trial.step(10).step(10, key::up)["a"], 0);
    EXPECT_EQ(trial.step(2)["a"], 1);
}

TEST(Waits, TheControlMenuTakesAnOptionKey) {
    Trial trial(SmallGame{"EVENT INTROMENU CONTROLMENU A CONTROL B 1"}, attended);
    EXPECT_EQ(trial.step(5, key::jump)["b"], 0);
    EXPECT_EQ(trial.step(2, key::three)["a"], 2);
}

TEST(Waits, AMenuMovesItsBarAndStopsAtTheEnds) {
    const SmallGame game{"EVENT GAMEINIT MENU \"ONE,TWO\rTHREE\" A OPT"};
    EXPECT_EQ(Trial(game)["a"], 0);
    Trial trial(game, attended);
    for (const Keys keys : {key::up, key::down, key::down, key::down, key::up, key::jump}) tap(trial, keys);
    EXPECT_EQ(trial["a"], 1);
}

TEST(Waits, TheInventoryOffersWhatIsCarried) {
    const SmallGame game{"EVENT GAMEINIT INV \"CUP,KEY\" A OPT GET 1 INV 0 B OPT"};
    EXPECT_THAT(Trial(game).field("vars"), ::testing::StartsWith("ff01"));
    Trial trial(game, attended);
    for (const Keys keys : {key::down, key::jump}) tap(trial, keys);
    EXPECT_EQ(trial["b"], 1);
}

TEST(Waits, AKeyLoopYieldsOrPressesEachKeyInTurn) {
    const SmallGame game{"EVENT GAMEINIT WHILE A 0 ADD 1 TO B IF KEY FIRE2 A 1 ENDIF ENDWHILE"};
    EXPECT_EQ(Trial(game)["b"], 13);
    Trial trial(game, attended);
    EXPECT_EQ(trial.step(20)["a"], 0);
    EXPECT_EQ(trial.step(2, key::action)["a"], 1);
}

TEST(Controls, TheGamesOwnKeysWorkAndCanBeRedefined) {
    Trial trial(SmallGame{.events = "EVENT GAMEINIT DEFINEKEY RIGHT"
                                    " EVENT PLAYER B 0 IF KEY UP A 1 ENDIF IF KEY RIGHT B 1 ENDIF",
                          .definitions = "DEFINECONTROLS 'w' 's' 'a' 'd'"},
                attended);
    for (const std::string_view typed : {"", "K", "", "DW"}) {
        trial.play.type(typed);
        trial.step(3);
    }
    EXPECT_THAT(trial.field("vars"), ::testing::StartsWith("0100"));
    trial.play.type("K");
    EXPECT_EQ(trial.step(2)["b"], 1);
}

TEST(Controls, DirectionsCanBeInTheAtomsOrder) {
    Source source =
        SmallGame{"EVENT PLAYER IF KEY 0 A 1 ENDIF IF KEY RIGHT B 1 ENDIF IF KEY Z C 1 ENDIF D UP"}.source();
    EXPECT_THAT(Trial(source).step(1, key::right).field("vars"), ::testing::StartsWith("00010102"));
    source.atom_directions = true;
    EXPECT_THAT(Trial(source).step(1, key::right).field("vars"), ::testing::StartsWith("01010103"));
}

TEST(Screen, TheBorderAndFlashingShow) {
    Trial trial(SmallGame{"EVENT GAMEINIT BORDER 2 COLOUR 193 CLS"});
    EXPECT_EQ(trial.colour_at(-1, -1), 0xCD0000U);
    EXPECT_EQ(trial.colour_at(200, 150), 0U);
    EXPECT_EQ(trial.step(8).colour_at(200, 150), 0x0000FFU);
}

}  // namespace
}  // namespace pulo::agd::testing
