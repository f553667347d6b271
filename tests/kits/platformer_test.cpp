// Moving, jumping, touching, and the flow of a game.
#include "kits/scene.hpp"

namespace pulo::kits {
namespace {

const std::string jumper = "actor Hero is Jumper { hitbox 10, 16 }\n";
const Map flat = {"H.........", "##########"};
constexpr int floor_y = 112;
constexpr int interlude = 32;

int highest_feet(Scene& game, Keys keys, int ticks) {
    int highest = game.hero().feet();
    for (int tick = 0; tick < ticks; ++tick) {
        game.step(keys);
        highest = std::min(highest, game.hero().feet());
    }
    return highest;
}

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

TEST(Jumper, APowerUpAddsToItsSpeedAndItsJump) {
    Scene boosted(jumper + "on new_level {\nHero.extra_speed = 1\nHero.extra_jump = 1.5\n}", flat);
    Scene tuned("actor Hero is Jumper {\nhitbox 10, 16\nspeed 3\njump_speed 9.75\n}", flat);
    for (Scene* game : {&boosted, &tuned}) game->step(right | jump, 12);
    EXPECT_EQ(boosted.hero(), tuned.hero());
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

TEST(Actors, ACountTakesInTheKindsThatAreBuiltOnOne) {
    Scene game(jumper + R"(
        actor Grub is Walker {}
        actor Bat is Flyer {}
        var counts: int[3]
        on tick {
            counts[0] = count(Grub)
            counts[1] = count(Enemy)
            counts[2] = count(Actor)
        })",
               {"H..G.G.B..", "##########"});
    game.step(nothing);
    EXPECT_EQ((std::vector{game["counts[0]"], game["counts[1]"], game["counts[2]"]}), (std::vector{2, 3, 4}));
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

Picture shown(const std::string& calls) {
    Scene game(jumper + "on hud { " + calls + " }", flat);
    game.step(nothing);
    return game.play().picture();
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
