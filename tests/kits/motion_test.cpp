// Moving through the map, and the hero who jumps and climbs.
#include "kits/scene.hpp"

namespace pulo::kits {
namespace {

int highest_feet(Scene& game, Keys keys, int ticks) {
    int highest = game.hero().feet();
    for (int tick = 0; tick < ticks; ++tick) {
        game.step(keys);
        highest = std::min(highest, game.hero().feet());
    }
    return highest;
}

TEST_P(BothWays, LandingOnACornerAtEveryOffsetAndSpeedNeverOverlaps) {
    // Each try lasts three ticks, from one of 24 x 8 places near the corner and at one of 8 x 12 speeds.
    Scene game = scene(R"(
        var attempt: u16 = 0
        var age = 0
        actor Hero {
            hitbox 10, 16
            on tick {
                if age == 0 {
                    const across = 40 + int(attempt % 24)
                    stand_at(if ahead == right then across else 160 - across, 64 - int(attempt / 24 % 8))
                    attempt += 7
                }
                move(ahead, int(attempt / 192 % 8))
                move_down(1 + int(attempt / 1536 % 12))
                age = (age + 1) % 3
            }
        })",
                       {"H.........", "....#.....", "..........", "..........", "##########"});
    for (int tick = 0; tick < 3 * 24 * 8 * 8 * 12 / 7; ++tick) {
        game.step(nothing);
        ASSERT_TRUE(game.nothing_overlaps());
    }
}

TEST_P(BothWays, ALongMoveStopsFlushAtTheFirstWall) {
    Scene game = scene("var whole = true\nactor Hero {\n hitbox 10, 16\n on tick { whole = move(ahead, 120) }\n}",
                       {"H....#....", "##########"});
    game.step(nothing);
    EXPECT_EQ(game.hero().x, 70);
    EXPECT_EQ(game["whole"], 0);
}

TEST_P(BothWays, RandomPlayAmongTilesNeverOverlaps) {
    Scene game = scene(
        jumper, {"..#....L..", ".....##L..", "--#....L.#", "...L#..L..", ".#.L.....#", "H..L..#...", "##########"});
    RandomKeys keys(1, left | right | up | down | jump);
    for (int tick = 0; tick < 5000; ++tick) {
        game.step(keys.next());
        ASSERT_TRUE(game.nothing_overlaps());
    }
}

TEST(Jumper, JumpsHigherTheLongerTheButtonIsHeld) {
    Scene game(jumper, flat);
    int last_height = 0;
    for (int hold = 1; hold <= 8; ++hold) {
        game.restart();
        game.step(jump, hold);
        const int height = floor_y - highest_feet(game, nothing, 40);
        EXPECT_GT(height, last_height);
        EXPECT_EQ(game.hero().feet(), floor_y);
        last_height = height;
    }
    game.restart();
    EXPECT_EQ(floor_y - highest_feet(game, jump, 40), 49);
}

TEST(Jumper, JumpsWithTheLongestAllowances) {
    Scene game("actor Hero is Jumper {\ncoyote_ticks 255\nbuffer_ticks 255\n}", flat);
    EXPECT_LT(highest_feet(game, jump, 5), floor_y);
}

TEST(Jumper, APowerUpAddsToItsSpeedAndItsJump) {
    Scene boosted(jumper + "on new_level {\nHero.extra_speed = 1\nHero.extra_jump = 1.5\n}", flat);
    Scene tuned("actor Hero is Jumper {\nhitbox 10, 16\nspeed 3\njump_speed 9.75\n}", flat);
    for (Scene* game : {&boosted, &tuned}) game->step(right | jump, 12);
    EXPECT_EQ(boosted.hero(), tuned.hero());
}

TEST_P(BothWays, CoyoteTimeLastsThreeTicks) {
    Scene game = scene(jumper, {"H.........", "##........", "..........", "..........", "##########"});
    for (int late = 0; late < 6; ++late) {
        game.restart();
        game.step(right, 14 + late);
        game.step(right | jump, 4);
        EXPECT_EQ(game.hero().feet() < 64, late < 3) << late << " ticks after the edge";
    }
}

TEST(Jumper, RemembersAPressJustBeforeLanding) {
    Scene game(jumper, {"H.........", "..........", "..........", "..........", "##########"});
    int landing = 0;
    for (; game.hero().feet() < floor_y; ++landing) game.step(nothing);
    for (int early = 1; early < 8; ++early) {
        game.restart();
        game.step(nothing, landing - early);
        game.step(jump, early + 2);
        EXPECT_EQ(game.hero().feet() < floor_y, early <= 4) << early << " ticks early";
    }
}

TEST(Jumper, GoesUpThroughALedgeAndStandsOnIt) {
    Scene game(jumper, {"-.........", "H.........", "##########"});
    game.step(jump, 40);
    EXPECT_EQ(game.hero().feet(), 80);
}

TEST_P(BothWays, ClimbsALadderStandsOnItAndClimbsDown) {
    Scene game = scene(jumper, {"#L#.......", ".L........", "HL........", "##########"});
    game.step(right, 6);
    game.step(up, 60);
    EXPECT_EQ(game.hero(), (Body{"Hero", 19, 48, 10, 16}));
    game.step(down, 10);
    game.step(nothing, 10);
    EXPECT_EQ(game.hero().feet(), 84);
    game.step(down, 30);
    EXPECT_EQ(game.hero().feet(), floor_y);
    EXPECT_EQ(game["Hero.on_ladder"], 0);
}

// Without any kit, as a beginner's first game is written.
const std::string plain_hero = R"(
const jump_speed = 10
actor Hero {
    hitbox 10, 16
    var rise = 0
    on tick {
        if held(left) { move_left(2) }
        if held(right) { move_right(2) }
        if on_ground and pressed(jump) { rise = jump_speed }
        if not move_up(rise) { rise = 0 }
        rise -= 1
    }
}
actor Box is Pushable {}
)";

TEST_P(BothWays, AHeroWithNoKitPushesCratesAndJumpsFromThem) {
    Scene game = scene(plain_hero, {".....#....", ".....#....", ".....#....", "HB...#....", "##########"});
    game.step(right, 40);
    EXPECT_EQ(game.one("Box").x, 64);
    game.step(jump | right, 30);
    EXPECT_EQ(game.hero().feet(), 96);
    game.step(right);
    game.step(jump | right, 16);
    EXPECT_EQ(game.hero().feet(), 48);
}

TEST(Camera, FollowsDownATallMapOfSmallTilesWithinItsSpeed) {
    Map map(90, std::string(30, '.'));
    map[3][15] = 'H';
    map.back() = std::string(30, '#');
    Scene game("tile_size 8\n" + jumper, map);
    for (int tick = 0; tick < 120; ++tick) {
        const int before = game["camera_y"];
        game.step(nothing);
        ASSERT_LE(game["camera_y"] - before, 8);
        ASSERT_LE(game.hero().feet(), game["camera_y"] + 128);
    }
    EXPECT_EQ(game.hero().feet(), 89 * 8);
    EXPECT_EQ(game["camera_y"], 90 * 8 - 128);
}

TEST(Map, AGameCanReadAndChangeIt) {
    Scene game(jumper + R"(
        var seen: tile = none
        on tick {
            if pressed(action) { set_tile(40, 100, wall) }
            if pressed(down) { set_tile(47, 111, none) }
            set_tile(-1, 5000, wall)
            seen = tile_at(32, 96)
        })",
               flat);
    game.step(action | right, 30);
    EXPECT_EQ(game.text("seen"), "wall");
    EXPECT_EQ(game.hero().x, 22);
    game.step(down | right, 10);
    EXPECT_EQ(game.text("seen"), "none");
    EXPECT_GT(game.hero().x, 32);
}

}  // namespace
}  // namespace pulo::kits
