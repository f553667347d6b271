// MPAGD's language: its arithmetic, and how its loose syntax is read.
#include "agd/small_game.hpp"

namespace pulo::agd::testing {
namespace {

/// The trace's hexadecimal A, B, C and so on, after the script has run once.
std::string variables_after(const std::string& script, std::size_t count) {
    return Trial(SmallGame{"EVENT GAMEINIT " + script}).field("vars").substr(0, 2 * count);
}

TEST(Script, ArithmeticWrapsAtOneByte) {
    EXPECT_EQ(variables_after("LET A = 200 ADD 100 TO A  SUBTRACT 1 FROM B  C = 100 MULTIPLY C BY 3"
                              " D = 100 E = 7 DIVIDE D BY E",
                              4),
              "2cff2c0e");
}

TEST(Script, DivisionByZeroGives255) { EXPECT_EQ(variables_after("A 9 B 9 DIVIDE A BY 0 DIVIDE B BY C", 2), "ffff"); }

TEST(Script, NumbersComeInEveryForm) {
    EXPECT_EQ(variables_after("a=$1f:b='A',c=fire2 d=-3 e=' ' f=VERYSLOW", 6), "1f4105032007");
}

TEST(Script, ASpareOperandWaitsForTheNext) { EXPECT_EQ(variables_after("LET A 1 B KILL 7 C LET D 2", 4), "01070002"); }

TEST(Script, TheLastOfTwoSignsCounts) {
    EXPECT_EQ(variables_after("A 5 IF A => 5 B 1 ENDIF IF A > = 4 C 1 ENDIF IF A >= 5 D 1 ENDIF", 4), "05000001");
}

TEST(Script, EachElseChangesSides) {
    EXPECT_EQ(variables_after("IF A 0 B 1 ELSE C 1 ELSE D 1 ENDIF IF A 1 ELSE E 1 ENDIF", 5), "0001000101");
}

TEST(Script, RepeatZeroMeans256) {
    EXPECT_EQ(variables_after("REPEAT 0 ADD 1 TO A IF A 0 B 1 ENDIF ENDREPEAT"
                              " REPEAT Z ADD 1 TO C IF C 0 D 1 ENDIF ENDREPEAT",
                              4),
              "00010001");
}

TEST(Script, AnEndRepeatWithinAnIfLoopsOnlyFromThere) {
    EXPECT_EQ(variables_after("REPEAT 9 ADD 1 TO A IF A < 4 ENDREPEAT B 1 ENDIF"
                              " REPEAT 2 ADD 1 TO C IF C < 4 ENDREPEAT D 1 ENDIF",
                              4),
              "04000201");
}

TEST(Script, ARepeatWithinAnIfIsEnteredAgainThere) {
    EXPECT_EQ(variables_after("IF A 0 ADD 1 TO B REPEAT 3 ADD 1 TO A ENDIF ADD 2 TO C IF Z 0 ENDREPEAT ENDIF", 3),
              "030106");
}

TEST(Script, AnEventThatComesTwiceKeepsItsLoopsApart) {
    const std::string loop = " REPEAT 3 ADD 1 TO A IF Z 0 ENDREPEAT ENDIF";
    EXPECT_EQ(variables_after(loop + " EVENT GAMEINIT" + loop, 1), "06");
}

TEST(Script, RandomNumbersFollowMpagdsGenerator) {
    EXPECT_EQ(variables_after("GETRANDOM 255 A RND GETRANDOM 255 B RND GETRANDOM 10 C RND"
                              " RANDOMIZE 0 GETRANDOM 255 D RND",
                              4),
              "1f3b081f");
}

TEST(Script, DataWrapsAndEndsTheEvent) {
    EXPECT_EQ(variables_after("READ A READ B READ C READ D RESTORE READ E DATA 5 6 DATA 7 F 1", 6), "050607050500");
}

TEST(Script, EachSpriteHasItsOwnPlaceInTheData) {
    Trial trial(SmallGame{.events = "EVENT SPRITETYPE1 IF X 16 READ A ELSE READ B READ B ENDIF DATA 1 2 3 4 5",
                          .placings = "SPRITEPOSITION 1 0 16 16 SPRITEPOSITION 1 0 16 48"});
    trial.step(2);
    EXPECT_EQ(trial["a"], 2);
    EXPECT_EQ(trial["b"], 4);
}

TEST(Script, ScoresCarryAndTheBonusJoinsThem) {
    const Trial trial(SmallGame{"EVENT GAMEINIT SCORE 65535 SCORE 40000 A 99 SCORE A BONUS 999 ADDBONUS ADDBONUS"});
    EXPECT_EQ(trial.field("score"), "106633");
}

}  // namespace
}  // namespace pulo::agd::testing
