// Games seen from above: keys, doors, shots and crates.
#include "kits/scene.hpp"

namespace pulo::kits {
namespace {

const std::string dungeon = R"(
actor Hero is Roamer, KeyCarrier, Mortal {
    hitbox 12, 12
    on tick { if pressed(action) { shoot(Arrow, heading) } }
}
actor Arrow is HeroShot { hitbox 4, 4 }
actor Key is DoorKey {}
actor Door is LockedDoor {}
actor Box is Pushable {}
actor Goblin is Flyer { speed 0 }
)";

TEST_P(BothWays, FromAboveADoorNeedsAKeyAndUsesItUp) {
    Scene game(dungeon, {"##########", "#K.H.D.D.#", "##########"}, GetParam(), "overhead");
    game.step(right, 30);
    EXPECT_EQ(game.hero().x, 68);
    game.step(left, 30);
    game.step(right, 80);
    EXPECT_EQ(game.hero().x, 100);
    EXPECT_EQ(game.all("Door").size(), 1U);
}

TEST_P(BothWays, FromAboveCratesSlideUpAndShotsStopAtEnemiesAndWalls) {
    Scene game(dungeon, {"##########", "#........#", "#B...G...#", "#H.......#", "##########"}, GetParam(), "overhead");
    game.step(up, 30);
    EXPECT_EQ(game.one("Box").y, 64);
    game.step(right);
    for (int shot = 0; shot < 2; ++shot) {
        game.step(action);
        EXPECT_EQ(game.all("Arrow").size(), 1U);
        game.step(nothing, 40);
        EXPECT_EQ(game.all().size(), 2U);
    }
}

TEST_P(BothWays, FromAboveALargeShotFiredAgainstAWallStaysOnThisSideOfIt) {
    const std::string gunner = R"(
        actor Hero is Roamer {
            hitbox 12, 12
            on tick { if pressed(action) { shoot(Ball, heading) } }
        }
        actor Ball is HeroShot { hitbox 16, 16 })";
    Scene game(gunner, {"##########", "#H.#.....#", "##########"}, GetParam(), "overhead");
    game.step(right, 20);
    game.step(action);
    game.step(nothing, 2);
    EXPECT_TRUE(game.all("Ball").empty());
}

TEST_P(BothWays, FromAboveAHeroSlipsIntoADoorway) {
    Scene game(dungeon, {"##########", "#..#.....#", "#H.......#", "#..#.....#", "##########"}, GetParam(), "overhead");
    game.step(down, 2);
    game.step(right, 40);
    EXPECT_GT(game.hero().x, 64);
    EXPECT_TRUE(game.nothing_overlaps());
}

}  // namespace
}  // namespace pulo::kits
