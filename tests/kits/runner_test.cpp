// The runner and its endless track.
#include "kits/scene.hpp"

namespace pulo::kits {
namespace {

/// A runner on a track whose only piece is this map.
Scene runner_on(const Map& piece, const std::string& hero_settings = "", const std::string& more = "") {
    const std::string source = "actor Hero is Runner {\nhitbox 10, 14\n" + hero_settings + R"(
        }
        actor Bird is Enemy {
            hitbox 10, 8
            on start { y -= 10 }
        }
        actor Fast is Boost { lasts 20 }
        actor Safe is Shield { lasts 30 }
        )" + more + "\n";
    return {source + level_source("Shape", piece, source) + "level Piece is Shape { piece 1 }\n",
            {"..H...........", "##############"},
            false,
            "runner"};
}

const Map level_ground = {"....", "####"};

std::vector<int> heights(Scene& game, const std::vector<int>& presses) {
    std::vector<int> seen;
    while (seen.empty() || seen.back() != 0) {
        const bool presses_now = std::find(presses.begin(), presses.end(), seen.size()) != presses.end();
        game.step(presses_now ? jump : nothing);
        seen.push_back(floor_y - game.hero().feet());
    }
    return seen;
}

const std::vector<int> the_jump = {10, 19, 27, 34, 40, 45, 49, 52, 54, 55, 55, 54, 52, 49, 45, 40, 34, 27, 19, 10, 0};

TEST(Runner, JumpsAtSpeedTenLessOneEachTickAndOnlyFromTheGround) {
    Scene game = runner_on(level_ground);
    EXPECT_EQ(heights(game, {0}), the_jump);
    EXPECT_EQ(heights(game, {0, 2, 10}), the_jump);
}

TEST(Runner, ADoubleJumpComesOnceInEachFlight) {
    Scene game = runner_on(level_ground, "double_jump");
    const std::vector<int> twice = heights(game, {0, 10});
    EXPECT_EQ(twice[19], 110);
    EXPECT_EQ(heights(game, {0, 10, 20}), twice);
}

TEST(Runner, LandsExactlyOnTheGroundWithAnyGravity) {
    for (const std::string gravity : {"0.4", "0.7", "1.3", "3", "7"}) {
        Scene game = runner_on(level_ground, "gravity " + gravity);
        for (const int height : heights(game, {0})) ASSERT_GE(height, 0) << "with gravity " << gravity;
        game.step(nothing, 5);
        EXPECT_EQ(game.hero().feet(), floor_y);
        EXPECT_EQ(game["lives"], 1);
    }
}

TEST(Runner, SpikesPitsWallsAndBirdsEachEndTheRun) {
    for (const Map& piece : {Map{"..^.", "####"}, Map{"....", "#..."}, Map{"..#.", "####"}, Map{"..B.", "####"}}) {
        Scene game = runner_on(piece);
        game.step(nothing, 130);
        EXPECT_EQ(game.text("mode"), "lost") << piece[0] << piece[1];
    }
}

TEST(Runner, SlidesUnderBirds) {
    Scene game = runner_on({"..B.", "####"});
    game.step(down, 300);
    EXPECT_EQ(game.hero().height, 8);
    EXPECT_EQ(game["lives"], 1);
}

TEST(Runner, ABoostAndAShieldWearOff) {
    const std::string gift =
        "on tick {\nif pressed(up) { spawn(Fast, Hero.x, Hero.y) }\n"
        "if pressed(action) { spawn(Safe, Hero.x, Hero.y) }\n}";
    Scene game = runner_on({"^^^^", "####"}, "", gift);
    const int from = game.hero().x;
    game.step(up, 40);
    EXPECT_EQ(game.hero().x - from, 40 * 3 + 20);
    game.step(action, 31);
    EXPECT_GT(game.hero().x, 224);
    EXPECT_EQ(game["lives"], 1);
    game.step(nothing);
    EXPECT_EQ(game["lives"], 0);
}

TEST(Runner, ALowPieceWipesOutWhatAHigherOneLeftAboveIt) {
    const std::string gem_watch = R"(
        var gems = 0
        var strays = 0
        on tick {
            if tile_at(Hero.x, 80) == gem {
                gems += 1
                if tile_at(Hero.x, 112) != ledge { strays += 1 }
            }
        }
        level Gems {
            piece 1
            legend { "*" gem  "-" ledge }
            map """
                ***
                ...
                ---
                """
        })";
    Scene game = runner_on(level_ground, "", gem_watch);
    game.step(nothing, 1000);
    EXPECT_GT(game["gems"], 100);
    EXPECT_EQ(game["strays"], 0);
}

TEST(Runner, AWalkerInALargePieceFindsGroundUnderIt) {
    const std::string walker = "var falls = 0\nactor Walking is Walker { on fell { falls += 1 } }";
    Map piece(7, "..........");
    piece.back() = ".....W....";
    piece.emplace_back("##########");
    Scene game = runner_on(piece, "", walker);
    game.step(nothing, 30);
    EXPECT_EQ(game["falls"], 0);
    EXPECT_EQ(game.one("Walking").feet(), floor_y);
}

TEST(Runner, TheTrackFillsTheViewFromTheFirstTickHoweverShortTheStart) {
    const std::string source = R"(
        breather Flat
        var is_whole = false
        actor Hero is Runner { on start { is_whole = tile_at(view.width - 1, feet).solid } }
        level Flat is Shape { aside }
        )";
    const Scene game(source + level_source("Shape", {".", "#"}, source), {"H.", "##"}, false, "runner");
    EXPECT_EQ(game.text("is_whole"), "true");
}

TEST(Runner, AHundredThousandTicksLeakNoActorAndOverflowNoCoordinate) {
    Scene game = runner_on({"..F...", "..B..*", "######"}, "", "on tick { shielded = true }");
    std::size_t most_actors = 0;
    for (int stretch = 0; stretch < 1000; ++stretch) {
        game.step(stretch % 3 == 0 ? jump : nothing, 100);
        const std::vector<Body> actors = game.all();
        most_actors = std::max(most_actors, actors.size());
        for (const Body& actor : actors) ASSERT_TRUE(actor.x > -64 && actor.x < 1024) << actor;
        ASSERT_EQ(game.hero().x + 5 - game["camera_x"], 32);
        ASSERT_FALSE(game.all("Bird").empty());
    }
    EXPECT_EQ(game["lives"], 1);
    EXPECT_EQ(game["track_speed"], 5);
    EXPECT_LE(most_actors, 11U);
}

}  // namespace
}  // namespace pulo::kits
