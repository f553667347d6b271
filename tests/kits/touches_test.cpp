// Actors that touch each other, and tiles.
#include "kits/scene.hpp"

namespace pulo::kits {
namespace {

TEST(Touches, BoxesTouchAtExactlyTheOffsetsWhereTheyShareAPixel) {
    Scene game(R"(
        var offset = 0
        var touched = false
        actor Hero {
            hitbox 10, 16
            on tick {
                touched = false
                x = Other.x + offset % 41 - 20
                y = Other.y + offset / 41 - 20
                offset += 1
            }
            on touch Other { touched = true }
        }
        actor Other { hitbox 10, 16 })",
               {"H..............O....", "....................", "####################"});
    int touches = 0;
    for (int offset = 0; offset < 41 * 41; ++offset) {
        game.step(nothing);
        ASSERT_EQ(game["touched"] != 0, game.hero().overlaps(game.one("Other"))) << game.hero();
        touches += game["touched"];
    }
    EXPECT_EQ(touches, 589);
}

TEST(Touches, ActorsAWholeByteApartDoNotTouch) {
    Scene game("var touches = 0\nactor Hero { on touch Other { touches += 1 } }\nactor Other {}",
               {"H...............O", "#################"});
    game.step(nothing, 3);
    EXPECT_EQ(game["touches"], 0);
}

TEST(Touches, BothSidesHearOfATouchAndARemovedActorIsTouchedOnce) {
    Scene game(R"(
        var by_hero = 0
        var by_coin = 0
        actor Hero is Jumper { on touch Coin { by_hero += 1 } }
        actor Coin {
            on touch Hero {
                by_coin += 1
                remove()
            }
        })",
               {"H.C.......", "##########"});
    game.step(right, 30);
    EXPECT_EQ(game["by_hero"], 1);
    EXPECT_EQ(game["by_coin"], 1);
}

TEST(Touches, TwoActorsThatRemoveThemselvesBothHearOfIt) {
    Scene game(R"(
        actor Hero {}
        actor Missile is Shot { on touch Target { remove() } }
        actor Target { on touch Missile { remove() } })",
               {"H.T...M...", "##########"});
    game.step(nothing, 14);
    EXPECT_EQ(game.all().size(), 1U);
}

TEST_P(BothWays, GemsAreCollectedOnceAndSpikesCostALife) {
    Scene game = scene("starting_lives 2\nvar gems = 0\nactor Hero is Jumper { on touch_tile gem { gems += 1 } }",
                       {"H**.^.....", "##########"});
    game.step(right, 24);
    EXPECT_EQ(game["gems"], 2);
    EXPECT_EQ(game["lives"], 2);
    game.step(right);
    EXPECT_EQ(game["lives"], 1);
    game.step(nothing, interlude);
    EXPECT_EQ(game.hero().x, 0);
}

}  // namespace
}  // namespace pulo::kits
