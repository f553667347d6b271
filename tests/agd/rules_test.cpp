// The rules in lib/classic, one small game for each.
#include "agd/small_game.hpp"

namespace pulo::agd::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

/// A room whose lines 5 and 6 are these, above the floor. The player stands there, over columns 2 and 3.
std::string room_with(const std::string& upper, const std::string& lower) {
    return "000000000000 000000000000 000000000000 000000000000 000000000000 " + upper + " " + lower + " 222222222222";
}

TEST(Sprites, WallsAndFodderStopAWalkButWaterDoesNot) {
    Trial trial(
        SmallGame{"EVENT PLAYER IF KEY LEFT IF CANGOLEFT SPRITELEFT ENDIF ENDIF"
                  " IF KEY RIGHT IF CANGORIGHT SPRITERIGHT ENDIF ENDIF",
                  room_with("000007000000", "000000040000")});
    EXPECT_EQ(trial.step(30, key::right).field("sprites"), "0:0,0,0,56,56");
    EXPECT_EQ(trial.step(30, key::left).field("sprites"), "0:0,0,0,16,56");
}

TEST(Sprites, CollisionsCutTheCorners) {
    Trial trial(SmallGame{.events = "EVENT PLAYER IF COLLISION 1 A 1 ENDIF IF COLLISION 2 B 1 ENDIF"
                                    " IF COLLISION 3 C 1 ENDIF IF COLLISION PLAYER D 1 ENDIF",
                          .placings = "SPRITEPOSITION 0 0 40 40 SPRITEPOSITION 1 0 50 55 SPRITEPOSITION 2 0 29 25"
                                      " SPRITEPOSITION 3 0 40 56"});
    EXPECT_THAT(trial.step().field("vars"), StartsWith("01000000"));
}

TEST(Sprites, OtherAfterAMissIsNobody) {
    Trial trial(SmallGame{"EVENT PLAYER A 9 IF COLLISION 5 ENDIF OTHER A X X 1 ENDSPRITE B X"});
    EXPECT_THAT(trial.step(2).field("vars"), StartsWith("0020"));
}

TEST(Sprites, SlotsSortByOnePassATick) {
    Trial trial(SmallGame{.placings = "SPRITEPOSITION 1 0 48 16 SPRITEPOSITION 2 0 32 16 SPRITEPOSITION 3 0 16 16"});
    EXPECT_EQ(trial.step().field("sprites"), "0:2,0,0,16,32;1:3,0,0,16,16;2:1,0,0,16,48");
    EXPECT_EQ(trial.step().field("sprites"), "0:3,0,0,16,16;1:2,0,0,16,32;2:1,0,0,16,48");
}

TEST(Sprites, ARemovedSpriteCollidesUntilItIsErased) {
    Trial trial(SmallGame{.events = "EVENT SPRITETYPE1 REMOVE EVENT PLAYER IF COLLISION 1 ADD 1 TO A ENDIF",
                          .placings = "SPRITEPOSITION 1 0 56 32 SPRITEPOSITION 0 0 56 32"});
    EXPECT_EQ(trial.step(3)["a"], 1);
    EXPECT_EQ(trial.field("sprites"), "0:0,0,0,32,56");
}

TEST(Sprites, ASpawnedSpriteRunsInTheSameTick) {
    Trial trial(
        SmallGame{"EVENT PLAYER DIRECTION 3 SPAWN 1 1 SPAWNED X 64 ENDSPRITE"
                  " EVENT INITSPRITE IF TYPE 1 A DIRECTION B SETTINGA ELSE C SETTINGA ENDIF"
                  " EVENT SPRITETYPE1 ADD 1 TO D"});
    EXPECT_THAT(trial.step().field("vars"), StartsWith("0300ff01"));
    EXPECT_EQ(trial.field("sprites"), "0:0,0,0,32,56;1:1,1,0,64,56");
    EXPECT_THAT(trial.step(20).field("sprites"), HasSubstr(";11:1,"));
}

TEST(Sprites, APositionOfNoTypeStartsNothing) {
    EXPECT_EQ(Trial(SmallGame{.events = "EVENT INITSPRITE A 1", .placings = "SPRITEPOSITION 255 0 16 16"})["a"], 0);
}

TEST(Sprites, OtherStaysWithItsSlotThroughASort) {
    Trial trial(SmallGame{.events = "EVENT SPRITETYPE1 IF COLLISION 2 ENDIF EVENT MAINLOOP1 OTHER A TYPE",
                          .placings = "SPRITEPOSITION 1 0 20 16 SPRITEPOSITION 2 0 16 16"});
    EXPECT_EQ(trial.step(2)["a"], 1);
    EXPECT_EQ(trial.step()["a"], 2);
}

TEST(Sprites, InitSpriteMaySpawn) {
    const Trial trial(SmallGame{"EVENT INITSPRITE IF TYPE < 2 A TYPE ADD 1 TO A SPAWN A 1 ENDIF"});
    EXPECT_EQ(trial.field("sprites"), "0:0,0,0,32,56;1:1,1,0,32,56;2:2,1,0,32,56");
}

TEST(Sprites, TheFirstIntroMenuHasNoSprite) {
    Trial trial(SmallGame{"EVENT INTROMENU X 1 Y 2 EVENT MAINLOOP1 A X B Y"});
    EXPECT_THAT(trial.step().field("vars"), StartsWith("78c0"));
}

TEST(Sprites, AnimationFollowsTheTickCount) {
    Trial trial(SmallGame{.events = "EVENT PLAYER ANIMATE SLOW A FRAME EVENT SPRITETYPE1 ANIMBACK B FRAME",
                          .placings = "SPRITEPOSITION 0 1 16 16 SPRITEPOSITION 1 1 16 48"});
    EXPECT_THAT(trial.step().field("vars"), StartsWith("0102"));
    EXPECT_THAT(trial.step(4).field("vars"), StartsWith("0201"));
    EXPECT_THAT(trial.step(4).field("vars"), StartsWith("0000"));
}

TEST(Sprites, TallSpritesAreToldFromTheData) {
    Trial trial(
        SmallGame{.events = "EVENT PLAYER TABLEFALL", .placings = "SPRITEPOSITION 0 0 16 32", .sprite_height = 24});
    EXPECT_EQ(trial.step(30).field("sprites"), "0:0,0,0,32,48");
    EXPECT_TRUE(trial.is_lit(32, 71));
}

TEST(Gravity, ATableJumpFollowsItsTable) {
    Trial trial(SmallGame{.events = "EVENT PLAYER IF KEY FIRE TABLEJUMP ENDIF EVENT MAINLOOP2 ENDSPRITE A Y",
                          .definitions = "DEFINEJUMP 252 254 0 3 99"});
    std::vector<int> heights(6);
    for (int& height : heights) height = trial.step(1, &height == heights.data() ? key::jump : Keys{0})["a"];
    EXPECT_THAT(heights, ::testing::ElementsAre(52, 50, 50, 53, 56, 56));
}

TEST(Gravity, ASpeedJumpSlowsAndComesBack) {
    Trial trial(SmallGame{"EVENT PLAYER IF KEY FIRE JUMP 4 ENDIF EVENT MAINLOOP2 ENDSPRITE A Y B AIRBORNE"});
    EXPECT_EQ(trial.step(1, key::jump)["a"], 54);
    EXPECT_EQ(trial.step(6)["a"], 46);
    EXPECT_THAT(trial.step(20).field("vars"), StartsWith("3800"));
}

TEST(Gravity, ExitSkipsIt) {
    Trial trial(
        SmallGame{.events = "EVENT PLAYER TABLEFALL IF KEY FIRE EXIT ENDIF", .placings = "SPRITEPOSITION 0 0 16 32"});
    EXPECT_EQ(trial.step(20, key::jump).field("sprites"), "0:0,0,0,32,16");
    EXPECT_EQ(trial.step(20).field("sprites"), "0:0,0,0,32,56");
}

TEST(Gravity, OnlyALongFallIsTooFar) {
    SmallGame game{.events = "EVENT PLAYER TABLEFALL EVENT FELLTOOFAR ADD 1 TO A TABLEJUMP",
                   .placings = "SPRITEPOSITION 0 0 16 32",
                   .definitions = "DEFINEJUMP 255 2 4 6 99"};
    EXPECT_EQ(Trial(game).step(9)["a"], 1);
    game.placings = "SPRITEPOSITION 0 0 52 32";
    EXPECT_EQ(Trial(game).step(9)["a"], 0);
}

TEST(Blocks, PlatformsHoldOnlyFromAbove) {
    Trial trial(SmallGame{"EVENT PLAYER IF KEY UP IF CANGOUP SPRITEUP ENDIF ELSE IF CANGODOWN SPRITEDOWN ENDIF ENDIF",
                          "000000000000 000000000000 000000000000 000000000000 "
                          "001100000000 000000000000 000000000000 222222222222"});
    EXPECT_EQ(trial.step(30, key::up).field("sprites"), "0:0,0,0,32,16");
    EXPECT_EQ(trial.step(30).field("sprites"), "0:0,0,0,32,32");
}

TEST(Blocks, LaddersNeedEveryCellAndRoundY) {
    Trial trial(
        SmallGame{"EVENT PLAYER Y 57 IF LADDERABOVE A 1 ENDIF B Y X 34 IF LADDERABOVE C 1 ENDIF"
                  " IF DEADLY D 1 ENDIF IF CUSTOM E 1 ENDIF GETBLOCK 48 64 F BLOCK",
                  room_with("003300000000", "003356000000")});
    EXPECT_THAT(trial.step().field("vars"), StartsWith("013800010005"));
}

TEST(Blocks, DiggingAndLasersClearFodder) {
    Trial trial(
        SmallGame{"EVENT PLAYER IF KEY FIRE DIG LEFT LASER RIGHT ENDIF"
                  " GETBLOCK 24 64 A BLOCK GETBLOCK 72 56 B BLOCK GETBLOCK 80 56 C BLOCK",
                  room_with("040000044000", "040000000000")});
    EXPECT_THAT(trial.step(1, key::jump).step(9).field("vars"), StartsWith("000004"));
}

TEST(Blocks, EachCollectableFiresItsEvent) {
    Trial trial(
        SmallGame{"EVENT PLAYER GETBLOCKS EVENT COLLECTBLOCK ADD 1 TO A", room_with("008080000000", "008800000000")});
    EXPECT_EQ(trial.step(3)["a"], 3);
}

TEST(Blocks, AdventureModeKeepsWhatWasPut) {
    Source source =
        SmallGame{"EVENT PLAYER IF KEY FIRE AT 2 2 PUTBLOCK 5 RESTART ENDIF GETBLOCK 16 16 A BLOCK"}.source();
    EXPECT_EQ(Trial(source).step(1, key::jump).step()["a"], 0);
    source.adventure = true;
    EXPECT_EQ(Trial(source).step(1, key::jump).step()["a"], 5);
}

TEST(Objects, AreFoundTakenAndPutDown) {
    Trial trial(
        SmallGame{"EVENT PLAYER X 90 DETECTOBJ A OBJ GET OBJ IF GOT 1 B 1 ENDIF IF KEY FIRE PUT 90 50 1 ENDIF"});
    EXPECT_THAT(trial.step().field("vars"), StartsWith("0000"));
    EXPECT_THAT(trial.step().field("vars"), StartsWith("0101"));
    EXPECT_EQ(trial.step(1, key::jump)["a"], 255);
    EXPECT_EQ(trial.step()["a"], 1);
}

TEST(Rooms, AFlipKeepsThePlayerAndCancelsADeath) {
    Trial trial(SmallGame{"EVENT PLAYER SCREENLEFT IF KEY FIRE SCREENRIGHT KILL ENDIF EVENT KILLPLAYER A 1"});
    EXPECT_EQ(trial.step().field("screen"), "0");
    EXPECT_EQ(trial.step(1, key::jump).field("sprites"), "0:0,0,0,32,56;1:2,1,0,64,24");
    EXPECT_EQ(trial["a"], 0);
}

TEST(Rooms, StoringScreenFlipsToIt) {
    EXPECT_THAT(Trial(SmallGame{"EVENT PLAYER ADD 1 TO SCREEN"}).step().field("sprites"), HasSubstr("1:2,1"));
}

TEST(Rooms, TheLevelAfterTheLastWins) {
    Trial trial(
        SmallGame{"EVENT PLAYER SCORE 5 NEXTLEVEL EVENT COMPLETEDGAME ADD 1 TO A EVENT NEWHIGHSCORE ADD 1 TO B"});
    EXPECT_EQ(trial.step().field("sprites"), "0:0,1,0,16,16;1:2,1,0,64,24");
    EXPECT_THAT(trial.step(3).field("vars"), StartsWith("0201"));
}

TEST(Rooms, TheGameIsLostWhenTheScriptTakesTheLastLife) {
    Trial trial(SmallGame{"EVENT PLAYER KILL EVENT KILLPLAYER SUBTRACT 1 FROM LIVES EVENT LOSTGAME A 1"});
    EXPECT_EQ(trial.step(2)["a"], 0);
    EXPECT_EQ(trial.step()["a"], 1);
}

TEST(Particles, ALaserHitsWithoutBeingUsedUp) {
    Trial trial(SmallGame{.events = "EVENT PLAYER IF KEY FIRE LASER 1 ENDIF"
                                    " EVENT SPRITETYPE1 IF COLLISION BULLET ADD 1 TO A ENDIF",
                          .placings = "SPRITEPOSITION 0 0 56 32 SPRITEPOSITION 1 0 56 64"});
    EXPECT_EQ(trial.step(1, key::jump).step(12)["a"], 2);
}

TEST(Particles, TheGamesOwnMoveUntilTheyDecay) {
    Trial trial(SmallGame{"EVENT PLAYER IF KEY FIRE NEWPARTICLE 21 ENDIF DEFINEPARTICLE PARTICLEDECAY PARTICLEUP"});
    EXPECT_TRUE(trial.step(1, key::jump).step(20).is_lit(39, 43));
    EXPECT_FALSE(trial.step().is_lit(39, 43));
}

TEST(Particles, DecayOutsideTheirEventDoesNoHarm) {
    Trial trial(
        SmallGame{"EVENT PLAYER EXPLODE 1 ADD 1 TO A REPEAT 20 PARTICLEDECAY ENDREPEAT EVENT MAINLOOP2 PARTICLEDECAY"});
    EXPECT_EQ(trial.step(5)["a"], 5);
}

TEST(Trace, HasChecksumsOnEveryFiftiethLine) {
    Trial trial(SmallGame{"EVENT GAMEINIT SCORE 70 B 171"});
    const std::string rest =
        " screen=0 lives=3 score=000070 vars=00ab" + std::string(44, '0') + " sprites=0:0,0,0,32,56";
    EXPECT_EQ(trial.step(48).play.trace(), "48" + rest);
    EXPECT_THAT(trial.step().play.trace(), StartsWith("49" + rest + " map=843adf98 scr="));
    EXPECT_EQ(trial.step().play.trace(), "50" + rest);
    EXPECT_THAT(trial.step(49).play.trace(), HasSubstr(" map=843adf98 scr="));
}

}  // namespace
}  // namespace pulo::agd::testing
