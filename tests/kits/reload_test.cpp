// What the engine makes of source that changes while the game plays.
#include "kits/scene.hpp"

namespace pulo::kits {
namespace {

const std::string cast = R"(
    actor Hero is Jumper { hitbox 10, 16 }
    actor Grub is Walker { speed 2 }
    actor Post { solid }
)";
const Map room = {"H.........", "##########"};

Game version(const Map& map, const std::string& more = "") {
    return compile("use platformer\n" + cast + level_source("One", map, cast) + more);
}

void reload(Scene& game, const Game& edited) {
    game.play() = game.play().continued_in(edited);
    game.step(nothing);
}

Picture after(const Game& game, int ticks) {
    Scene scene(game);
    scene.step(nothing, ticks);
    return scene.play().picture();
}

/// Whether a game that is edited as it stands idle looks as if it had always been that way.
bool leaves_no_trace(const Game& first, const Game& edited, int ticks = 10) {
    Scene game(first);
    game.step(nothing, ticks - 1);
    reload(game, edited);
    return game.play().picture() == after(edited, ticks);
}

TEST(Reload, AChangedMapAndItsActorsArriveAndTheHeroStays) {
    Scene game(version(room));
    game.step(right, 20);
    reload(game, version({"H...#...P.", "##########"}));
    EXPECT_EQ(game.all("Hero"), (std::vector<Body>{{"Hero", 43, 96, 10, 16}}));
    EXPECT_EQ(game.all("Post").size(), 1U);
    game.step(right, 20);
    EXPECT_EQ(game.hero().x, 54);
}

TEST(Reload, AChangeOfTilesAloneLeavesEveryActorAsItIs) {
    Scene game(version({"H........G", "##########"}));
    game.step(nothing, 10);
    const int before = game.one("Grub").x;
    reload(game, version({"H..#.....G", "##########"}));
    EXPECT_EQ(game.one("Grub").x, before - 2);
    game.step(right, 25);
    EXPECT_EQ(game.hero().x, 38);
}

TEST(Reload, AHeroWhoIsWalledInOrOffTheMapGoesBackToItsPlace) {
    for (const Map& edited : {Map{"H.#.......", "##########"}, Map{"H.P.", "####"}, Map{"H.", "##"}}) {
        Scene game(version(room));
        game.step(right, 20);
        reload(game, version(edited));
        EXPECT_EQ(game.all("Hero"), (std::vector<Body>{{"Hero", 3, 96, 10, 16}})) << edited.front();
    }
}

TEST(Reload, TheTitleScreenIsShownAfreshOrLeftIfItIsGone) {
    const Game titled = version(room, "on title_screen {\nsay(2, \"OLD\")\nprint(0, 0, \"LODE\")\n}");
    EXPECT_TRUE(leaves_no_trace(titled, version(room, "on title_screen { say(3, \"DOLE\") }")));
    EXPECT_TRUE(leaves_no_trace(titled, version(room)));
}

TEST(Reload, SoIsTheGameOverScreen) {
    const std::string loses = "interlude_ticks 0\non tick { game_over() }\n";
    EXPECT_TRUE(
        leaves_no_trace(version(room, loses), version(room, loses + "on game_over_screen { say(2, \"OVER\") }")));
}

TEST(Reload, LowerLimitsDropOnlyWhatIsPastThem) {
    const Map crowded = {"H.P.P.P.P.", "##########"};
    const std::string more = "var last: Post\non new_level {\nfor a in Post { last = a }\nsay(1, \"A LONG LINE\")\n}\n";
    Scene game(version(crowded, more));
    game.step(nothing, 5);
    reload(game, version(crowded, more + "actor_limit 3\nletter_limit 4"));
    game.step(nothing, 5);
    EXPECT_EQ(game.play().fault(), "");
    EXPECT_EQ(game.all().size(), 3U);
    EXPECT_EQ(game.text("last"), "none");
    EXPECT_EQ(game.hero().x, 3);
}

TEST(Reload, TheGameStartsAgainIfItsLevelIsGone) {
    Scene game(version(room, level_source("Two", {"..H", "###"}, cast) + "on start { go_to(Two) }"));
    game.step(right, 5);
    reload(game, version(room));
    EXPECT_EQ(game.text("current_level"), "One");
    EXPECT_EQ(game.hero().x, 3);
}

TEST(Reload, AGameWithNoLevelsGoesOn) {
    Scene game(compile("use engine\nvar n = 0\non tick { n += 1 }"));
    game.step(nothing, 5);
    reload(game, compile("use engine\nvar n = 0\non tick { n += 2 }"));
    EXPECT_EQ(game["n"], 7);
}

TEST(Reload, NoTextIsLeftBehindOrHalfThere) {
    const std::string label = "on start { print(0, 0, \"BEST\") }\n";
    EXPECT_TRUE(leaves_no_trace(version(room, label + "on hud { print_number(5, 0, 7) }"),
                                version(room, label + "on hud { print_number(8, 0, 7, 2) }")));
    EXPECT_TRUE(leaves_no_trace(version(room, "on start { print(0, 0, \"BEST QUIZ\") }"), version(room, label)));
    EXPECT_TRUE(leaves_no_trace(version(room, "on new_level { say(2, \"GO QUICKLY\") }"), version(room)));
}

Game track(const Map& start, const Map& piece) {
    const std::string runner = "actor Hero is Runner { hitbox 10, 14 }\n";
    return compile("use runner\n" + runner + level_source("Start", start, runner) +
                   level_source("Shape", piece, runner) + "level Piece is Shape { piece 1 }\n");
}

TEST(Reload, AnEndlessTrackIsLaidAgainWhereItIs) {
    const Map ground = {"..............", "..H...........", "##############"};
    const Map decorated = {"L.............", "..H...........", "##############"};
    for (const int ticks : {5, 40, 41, 42, 43, 600}) {
        EXPECT_TRUE(
            leaves_no_trace(track(ground, {"....", "....", "####"}), track(decorated, {"-..*", "....", "####"}), ticks))
            << "after " << ticks;
    }
}

TEST(Reload, ARunStartsAgainIfItsPiecesNoLongerFit) {
    const Map ground = {"..H...........", "##############"};
    Scene game(track(ground, {"....", "####"}));
    game.step(nothing, 100);
    reload(game, track(ground, {"...", "###"}));
    EXPECT_EQ(game.hero().x, 38);
}

}  // namespace
}  // namespace pulo::kits
