// Enemies, and how actors come and go.
#include "kits/scene.hpp"

namespace pulo::kits {
namespace {

const std::string stomping = R"(
starting_lives 3
var beats = 0
actor Hero is Stomper { hitbox 10, 16 }
actor Grub is Walker {
    hitbox 10, 16
    sets_off back
    speed 2
    on beaten { beats += 1 }
}
actor Pair is Grub { speed 0 }
actor Thorny is Pair { stompable false }
actor Careful is Grub { careful }
)";

TEST_P(BothWays, LandingOnEnemiesBeatsThemAndAnyOtherTouchHurts) {
    Scene above = scene(stomping, {"H.........", "..........", "P.........", "##########"});
    above.step(nothing, 15);
    EXPECT_EQ(above["beats"], 1);
    EXPECT_EQ(above["lives"], 3);
    EXPECT_LT(above.hero().feet(), 96);

    for (const Map& map :
         {Map{"H....G....", "##########"}, Map{"H.........", "..........", "T.........", "##########"}}) {
        Scene game = scene(stomping, map);
        game.step(nothing, 37);
        EXPECT_EQ(game["beats"], 0);
        EXPECT_EQ(game["lives"], 2);
    }
}

TEST_P(BothWays, ACarefulWalkerStaysOnItsLedge) {
    Scene game = scene(stomping, {"....C.....", "...###....", "H.........", "##########"});
    for (int tick = 0; tick < 200; ++tick) {
        game.step(nothing);
        ASSERT_EQ(game.one("Careful").feet(), 80);
    }
}

TEST(Walker, WakesOutOfViewAndKeepsItsPaceWhileTheViewScrolls) {
    Scene game(stomping, {"H.......................G...............", std::string(40, '#')});
    while (game.all("Grub").empty()) {
        game.step(right);
        ASSERT_EQ(game["camera_x"], std::max(0, game.hero().x + 5 - 80));
    }
    EXPECT_GE(game.one("Grub").x, game["camera_x"] + 160 + 16);
    EXPECT_GT(game.one("Grub").x, 256);
    for (int tick = 0; tick < 20; ++tick) {
        const int before = game.one("Grub").x;
        game.step(right);
        ASSERT_EQ(game.one("Grub").x, before - 2);
    }
}

TEST(Walker, CanBeStompedByAHeroWhoIsAlsoMortal) {
    Scene game("actor Hero is Mortal, Stomper {}\nactor Grub is Walker { speed 0 }", {"H", ".", "G", "#"});
    game.step(nothing, 20);
    EXPECT_EQ(game.all("Grub").size(), 0U);
    EXPECT_EQ(game.text("mode"), "playing");
}

TEST(Flyer, StaysWhereItIsWithANegativeSpeedOrReach) {
    for (const char* setting : {"speed -1", "speed -0.5", "reach -20"}) {
        Scene game(jumper + "actor Bat is Flyer { " + setting + " }", {"H....B....", "##########"});
        game.step(nothing, 3);
        EXPECT_EQ(game.one("Bat").x, 80) << setting;
    }
}

TEST(Actors, ASpawnPastTheLimitGivesNoneAndSlotsAreUsedAgain) {
    Scene game(R"(
        actor_limit 5
        var failures = 0
        var starts = 0
        actor Hero {
            on tick { if spawn(Spark, 0, 0) == none { failures += 1 } }
        }
        actor Spark {
            on start { starts += 1 }
            on tick { if held(action) { remove() } }
        })",
               flat);
    game.step(nothing, 10);
    EXPECT_EQ(game.all().size(), 5U);
    EXPECT_EQ(game["failures"], 6);
    game.step(action);
    game.step(nothing, 4);
    EXPECT_EQ(game["starts"], 8);
}

TEST(Actors, ACountTakesInSleepersAndTheKindsThatAreBuiltOnOne) {
    Scene game(jumper + R"(
        actor Grub is Walker {}
        actor Bat is Flyer {}
        var counts: int[3]
        on tick {
            counts[0] = count(Grub)
            counts[1] = count(Enemy)
            counts[2] = count(Actor)
        })",
               {"H..G.G.B" + std::string(30, '.') + "G", std::string(39, '#')});
    game.step(nothing);
    EXPECT_EQ((std::vector{game["counts[0]"], game["counts[1]"], game["counts[2]"]}), (std::vector{3, 4, 5}));
}

TEST(Actors, ALevelMayHoldMoreActorsThanThereAreSlots) {
    std::string row = "H";
    for (int coin = 0; coin < 40; ++coin) row += ".C";
    Scene game(R"(
        actor_limit 16
        var coins = 0
        actor Coin {}
        actor Hero is Jumper {
            speed 4
            on touch coin: Coin {
                coins += 1
                coin.remove()
            }
        })",
               {row, std::string(row.size(), '#')});
    game.step(right, 330);
    game.step(left, 330);
    EXPECT_EQ(game["coins"], 40);
}

TEST(Actors, ATallLevelWakesItsActorsFloorByFloor) {
    Map map(100, "C.........");
    map.front() = "H.........";
    map.back() = "##########";
    Scene game(R"(
        var coins = 0
        actor Coin {}
        actor Hero is Falling {
            on touch coin: Coin {
                coins += 1
                coin.remove()
            }
        })",
               map);
    game.step(nothing, 220);
    EXPECT_EQ(game["coins"], 98);
}

}  // namespace
}  // namespace pulo::kits
