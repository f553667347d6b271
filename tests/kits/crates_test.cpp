// Crates, lifts, and the enemies that meet them.
#include <set>

#include "kits/scene.hpp"

namespace pulo::kits {
namespace {

const std::string warehouse = R"(
var crushes = 0
actor Hero is Jumper { hitbox 10, 16 }
actor Box is Pushable {}
actor Grub is Walker {
    hitbox 12, 12
    sets_off back
    sleeps false
    on crushed { crushes += 1 }
}
actor Snail is Walker {
    hitbox 12, 12
    speed 0
    sleeps false
    on crushed { crushes += 1 }
}
)";

std::string with_lift(const std::string& way) {
    return warehouse + "actor Platform is Lift {\n hitbox 48, 16\n reach 40\n rest 3\n sets_off " + way + "\n}\n";
}

using Places = std::multiset<std::pair<int, int>>;

Places boxes(const Scene& scene) {
    Places places;
    for (const Body& box : scene.all("Box")) places.emplace(box.x, box.y);
    return places;
}

TEST_P(BothWays, PushingIsSmoothAndAtFullSpeed) {
    Scene game = scene(warehouse, {"HB........", "##########"});
    game.step(right, 2);
    for (int tick = 0; tick < 50; ++tick) {
        const int before = game.hero().x;
        game.step(right);
        ASSERT_EQ(game.hero().x, before + 2);
        ASSERT_EQ(game.one("Box").x, game.hero().x + 10);
    }
}

TEST_P(BothWays, PushingAtAWallMovesNothing) {
    Scene game = scene(warehouse, {"H.B.#.....", "##########"});
    game.step(right, 30);
    const std::vector<Body> before = game.all();
    EXPECT_EQ(game.one("Box").x, 48);
    for (int tick = 0; tick < 600; ++tick) {
        game.step(right);
        ASSERT_EQ(game.all(), before);
    }
}

TEST_P(BothWays, AHeroInMidAirIsOnlyStopped) {
    Scene game = scene(warehouse, {"..B.......", "..B.......", "..B.......", ".HB.......", "##########"});
    const Places before = boxes(game);
    game.step(jump);
    for (game.step(jump | right); game.hero().feet() < 112; game.step(jump | right)) EXPECT_EQ(boxes(game), before);
    EXPECT_EQ(game.hero().x, 22);
}

TEST_P(BothWays, AHeroAboveItsFeetDoesNotPush) {
    Scene game =
        scene(warehouse + "actor Tall is Pushable { hitbox 16, 32 }\n", {"H.........", "##T.......", "##########"});
    game.step(right, 40);
    EXPECT_EQ(game.one("Tall").x, 32);
}

TEST_P(BothWays, NoJumpFromACrateIsLost) {
    Scene game = scene(warehouse, {".H........", ".B........", "##########"});
    for (int wait = 0; wait < 20; ++wait) {
        game.step(nothing, wait);
        ASSERT_EQ(game.hero().feet(), 96);
        game.step(jump);
        ASSERT_LT(game.hero().feet(), 96);
        game.step(nothing, 20);
    }
}

TEST_P(BothWays, ARowMovesUpToTheHerosStrength) {
    Scene game = scene(warehouse, {"HB.B..B.....", "############"});
    game.step(right, 200);
    EXPECT_EQ(boxes(game), (Places{{64, 96}, {80, 96}, {96, 96}}));
}

TEST_P(BothWays, CratesFallOffLedgesAndStack) {
    Scene game = scene(warehouse, {"HB.B......", "#####.#...", "#####.#...", "##########"});
    game.step(right, 80);
    EXPECT_EQ(boxes(game), (Places{{80, 80}, {80, 96}}));
}

TEST_P(BothWays, ACrateDropsIntoAHoleOfItsOwnWidthAtAnySpeed) {
    for (int speed = 1; speed <= 7; ++speed) {
        const std::string source =
            "actor Box is Pushable {}\nactor Hero is Jumper {\n hitbox 10, 16\n speed " + std::to_string(speed) + "\n}";
        Scene game = scene(source, {"HB........", "####.#####", "##########"});
        game.step(right, 100);
        EXPECT_EQ(boxes(game), (Places{{64, 96}})) << "at speed " << speed;
    }
}

TEST_P(BothWays, APushedCrateCarriesItsStackUntilAWallScrapesItOff) {
    Scene game = scene(warehouse, {".B........", ".B...#....", "HB........", "##########"});
    game.step(right, 16);
    const int x = game.hero().x + 10;
    EXPECT_EQ(boxes(game), (Places{{x, 64}, {x, 80}, {x, 96}}));
    game.step(right, 16);
    EXPECT_EQ(boxes(game), (Places{{64, 64}, {64, 80}, {game.hero().x + 10, 96}}));
}

TEST_P(BothWays, AnEnemyTurnsRoundAtACrate) {
    Scene game = scene(warehouse, {"H.B.G.....", "##########"});
    int nearest = 1000;
    for (int tick = 0; tick < 40; ++tick) {
        game.step(nothing);
        nearest = std::min(nearest, game.one("Grub").x);
    }
    EXPECT_EQ(nearest, 48);
    EXPECT_GT(game.one("Grub").x, 60);
    EXPECT_EQ(game.one("Box").x, 32);
}

TEST_P(BothWays, APushedCrateShovesAnEnemyAndCrushesItAtAWall) {
    Scene game = scene(warehouse, {"HB.S..#...", "##########"});
    while (game.one("Box").x + 16 + 12 < 96) {
        ASSERT_EQ(game["crushes"], 0);
        game.step(right);
        ASSERT_TRUE(game.nothing_overlaps());
    }
    game.step(right, 10);
    EXPECT_EQ(game["crushes"], 1);
    EXPECT_TRUE(game.all("Snail").empty());
    EXPECT_EQ(game.one("Box").x, 80);
}

TEST_P(BothWays, AFallingCrateCrushesAnEnemyButRestsOnAHero) {
    Scene game = scene(warehouse, {".B..B.....", "..........", ".H..S.....", "##########"});
    game.step(nothing, 30);
    EXPECT_EQ(game["crushes"], 1);
    EXPECT_EQ(boxes(game), (Places{{16, 80}, {64, 96}}));
}

TEST_P(BothWays, ALongFallNeverPassesThroughACrate) {
    const std::string source = R"(
        actor Box is Pushable { hitbox 16, 2 }
        actor Hero is Body {
            hitbox 10, 4
            gravity 3
            fall_limit 100
            on tick {
                if held(up) { y -= 1 } else { fall() }
            }
        })";
    Map map(60, "..........");
    map[5] = "..H.......";
    map[57] = "..B.......";
    map[58] = "..-.......";
    Scene game = scene(source, map);
    for (int head_start = 0; head_start < 80; ++head_start) {
        game.restart();
        game.step(up, head_start);
        game.step(nothing, 40);
        ASSERT_EQ(game.hero().feet(), game.one("Box").y);
    }
}

TEST_P(BothWays, PushingAndJumpingUnderALowCeilingNeverEntersTheCrate) {
    Scene game = scene(warehouse, {"##########", "....####..", ".H.B...B..", "##########"});
    for (unsigned seed = 0; seed < 10; ++seed) {
        game.restart();
        RandomKeys keys(seed, jump | left);
        for (int tick = 0; tick < 200; ++tick) {
            const Keys held = keys.next();
            game.step(tick % 7 == 0 ? held : (held & jump) | right);
            ASSERT_TRUE(game.nothing_overlaps()) << "with seed " << seed;
        }
    }
}

TEST_P(BothWays, AStackAndItsRiderStayWholeOnALift) {
    for (const std::string way : {"up", "down", "ahead"}) {
        Scene game = scene(with_lift(way), {"..........", "..H.......", "..B.......", ".BBB......", "..P.......",
                                            "..........", "..........", "..........", "##########"});
        game.step(nothing);
        const std::vector<Body> before = game.all();
        const Body lift_before = game.one("Platform");
        int furthest = 0;
        for (int tick = 0; tick < 200; ++tick) {
            game.step(nothing);
            const int across = game.one("Platform").x - lift_before.x;
            const int drop = game.one("Platform").y - lift_before.y;
            std::vector<Body> expected = before;
            for (Body& body : expected) body = {body.kind, body.x + across, body.y + drop, body.width, body.height};
            ASSERT_EQ(game.all(), expected) << "going " << way << " at tick " << tick;
            furthest = std::max(furthest, std::abs(across + drop));
        }
        EXPECT_GE(furthest, 39);
    }
}

TEST_P(BothWays, ARiderOnALiftGoingDownCanAlwaysJump) {
    Scene game =
        scene(with_lift("down"), {"..H.......", "..P.......", "..........", "..........", "..........", "##########"});
    for (int wait = 1; wait < 35; ++wait) {
        game.restart();
        game.step(nothing, wait);
        const int before = game.hero().y;
        game.step(jump);
        ASSERT_EQ(game.hero().y, before - 8);
    }
}

TEST_P(BothWays, ALiftTurnsBackRatherThanSquashAHero) {
    Scene game = scene(with_lift("up"), {"##########", "..........", "..H.......", "..P.......", "##########"});
    int highest = 1000;
    for (int tick = 0; tick < 100; ++tick) {
        game.step(nothing);
        ASSERT_TRUE(game.nothing_overlaps());
        highest = std::min(highest, game.hero().y);
    }
    EXPECT_EQ(highest, 64);
}

Map random_warehouse(unsigned seed) {
    std::mt19937 random(seed);
    Map map(8, "............");
    map.back() = "############";
    for (const char thing : std::string("########---BBBBBBGGS")) map[1 + random() % 6][random() % 12] = thing;
    map[4].replace(4, 3, ".P.");
    map[0][random() % 12] = 'H';
    return map;
}

TEST_P(BothWays, RandomPlayAmongCratesNeverOverlaps) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        const std::string source = with_lift(seed % 2 == 0 ? "up" : "ahead");
        Scene game = scene(source, random_warehouse(seed));
        RandomKeys keys(seed, left | right | jump);
        for (int tick = 0; tick < 1000; ++tick) {
            game.step(keys.next());
            ASSERT_TRUE(game.nothing_overlaps()) << "with seed " << seed;
        }
    }
}

}  // namespace
}  // namespace pulo::kits
