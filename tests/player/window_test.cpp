// `pulo play` in a real window, with real key presses, judged by the pixels on the screen and the files it writes.
#include <gmock/gmock.h>

#include "pulo/play.hpp"
#include "support/desktop.hpp"
#include "support/little_games.hpp"

namespace pulo::support {
namespace {

using testing::HasSubstr;

constexpr std::uint32_t sky = 0x88C8F8;
constexpr std::uint32_t dusk = 0x402060;
constexpr std::uint32_t hero_green = 0x00FF00;

/// The hero is a green block, and the sky shows whether the game has been reloaded.
const std::string daylight = "background \"#88c8f8\"\n" + replaced(meadow, "hitbox 10, 16", "sprite \"hero.png\"");
const std::string twilight = replaced(daylight, "#88c8f8", "#402060");

std::string block_picture(std::uint32_t colour) {
    Picture picture{16, 16};
    for (int at = 0; at < 16 * 16; ++at) {
        for (const std::uint32_t part : {colour >> 16, colour >> 8, colour, at == 0 ? 0U : 255U}) {
            picture.rgba.push_back(static_cast<std::uint8_t>(part));
        }
    }
    return encode_png(picture);
}

class RealWindow : public testing::Test {
protected:
    // The game is 160 by 144, at twice its size, in the middle of the desktop.
    static constexpr int scale = 2;
    static constexpr int left = (Desktop::width - 160 * scale) / 2;
    static constexpr int top = (Desktop::height - 144 * scale) / 2;
    static constexpr int hero_line = 104;

    RealWindow() {
        here_.write("game/game.pulo", daylight);
        here_.write("game/hero.png", block_picture(hero_green));
    }

    void open(std::vector<std::string> words = {"game"}, std::map<std::string, std::string> environment = {}) {
        words.insert(words.begin(), {PULO_PROGRAM, "play"});
        environment.merge(desktop_.environment());
        environment["XDG_DATA_HOME"] = here_.path("data");
        player_.emplace(Launch{words, here_.folder(), environment});
        // With no window manager, the keyboard follows the mouse.
        desktop_.xdotool("mousemove 320 240");
        ASSERT_TRUE(eventually([&] { return !title().empty() && title() != "Pulo\n"; })) << player_->errors();
    }

    int close() {
        press("Escape");
        return player_->wait().status;
    }

    void press(const std::string& keys) const { desktop_.xdotool("key " + keys); }
    std::string title() const { return desktop_.xdotool("search --class pulo getwindowname"); }
    bool title_comes_to(const std::string& part) const {
        return eventually([&] { return title().find(part) != std::string::npos; });
    }
    bool comes_to_say(const std::string& part) const {
        return eventually([&] { return player_->errors().find(part) != std::string::npos; });
    }

    std::uint32_t pixel(int x, int y) const { return desktop_.pixel(left + x * scale, top + y * scale); }
    bool sky_comes_to(std::uint32_t colour) const {
        return eventually([&] { return pixel(1, 1) == colour; });
    }

    /// Its left edge on the screen, or 160 if it is not on the ground.
    int hero_x(std::uint32_t colour = hero_green) const {
        int x = 0;
        while (x < 160 && pixel(x, hero_line) != colour) ++x;
        return x;
    }

    void walk_to_the_wall() const {
        desktop_.xdotool("keydown Right");
        ASSERT_TRUE(eventually([&] { return hero_x() == 112; }));
        desktop_.xdotool("keyup Right");
    }

    Scratch here_;
    Desktop desktop_;
    std::optional<Process> player_;
};

TEST_F(RealWindow, PlaysByItsKeysAndRecordsThem) {
    open({"game", "--record", "played.keys"});
    ASSERT_TRUE(eventually([&] { return hero_x() == 16; }));
    walk_to_the_wall();
    desktop_.xdotool("keydown space");
    EXPECT_TRUE(eventually([&] { return hero_x() == 160; })) << "Space jumps";
    desktop_.xdotool("keyup space");
    ASSERT_EQ(close(), 0);
    EXPECT_THAT(player_->errors(), HasSubstr("Saved played.keys\n"));
    EXPECT_EQ(run_to_end(
                  {{PULO_PROGRAM, "run", "game", "--keys", "played.keys", "--expect", "Hero.x == 112"}, here_.folder()})
                  .status,
              0);
}

TEST_F(RealWindow, ShowsEverySavedChangeWithTheHeroWhereItWas) {
    open();
    walk_to_the_wall();
    here_.write("game/game.pulo", twilight);
    ASSERT_TRUE(sky_comes_to(dusk));
    EXPECT_TRUE(eventually([&] { return hero_x() == 112; }));

    here_.write("game/hero.png", block_picture(0xFF00FF));
    EXPECT_TRUE(eventually([&] { return hero_x(0xFF00FF) == 112; }));

    press("p");
    ASSERT_TRUE(title_comes_to("paused"));
    std::filesystem::rename(here_.path("game/game.pulo"), here_.path("game/game.pulo~"));
    ASSERT_TRUE(title_comes_to("error"));
    std::filesystem::rename(here_.write("game/draft", replaced(daylight, "..........", "#.........")),
                            here_.path("game/game.pulo"));
    ASSERT_TRUE(sky_comes_to(sky));
    EXPECT_TRUE(eventually([&] { return pixel(4, 68) != sky && hero_x(0xFF00FF) == 112; }))
        << "the new wall, while paused";
}

TEST_F(RealWindow, ShowsAnErrorOverTheGameUntilItIsMended) {
    open();
    walk_to_the_wall();
    here_.write("game/game.pulo", twilight.substr(0, twilight.find("best += 1")));
    ASSERT_TRUE(title_comes_to("error"));
    EXPECT_TRUE(eventually([&] { return pixel(1, 1) != sky; }));
    EXPECT_THAT(player_->errors(), HasSubstr("game/game.pulo:"));
    here_.write("game/game.pulo", twilight);
    ASSERT_TRUE(sky_comes_to(dusk));
    EXPECT_TRUE(eventually([&] { return hero_x() == 112 && title() == "Meadow\n"; }));
}

TEST_F(RealWindow, StopsAtAFaultAndRewindsOutOfIt) {
    open();
    walk_to_the_wall();
    desktop_.xdotool("keydown Up key x");
    ASSERT_TRUE(title_comes_to("fault in tick"));
    EXPECT_THAT(player_->errors(), HasSubstr("counts[score + 3]"));
    desktop_.xdotool("keyup Up keydown BackSpace");
    ASSERT_TRUE(title_comes_to("rewinding to tick 0)"));
    desktop_.xdotool("keyup BackSpace");
    EXPECT_TRUE(eventually([&] { return hero_x() == 16 && title() == "Meadow\n"; }));
    EXPECT_EQ(close(), 0);
}

TEST_F(RealWindow, ShowsAReplayStepsThroughItAndSavesCaptures) {
    here_.write("long.keys", "10 R\n100000 -\n");
    open({"game", "--keys", "long.keys"});
    ASSERT_TRUE(eventually([&] { return hero_x() == 36; }));
    desktop_.xdotool("key F2 keydown BackSpace");
    ASSERT_TRUE(title_comes_to("rewinding to tick 0)"));
    desktop_.xdotool("keyup BackSpace key period period period comma");
    ASSERT_TRUE(title_comes_to("paused at tick 2)"));
    EXPECT_TRUE(eventually([&] { return hero_x() == 20; }));

    press("F6 F7 F8 F8");
    ASSERT_TRUE(comes_to_say("Saved meadow-2.png"));
    EXPECT_THAT(here_.read("meadow-1.keys"), testing::EndsWith("\n2 R\n"));
    EXPECT_THAT(here_.read("meadow-1.gif"), testing::StartsWith("GIF89a"));
    Play play(game_of(Source{.path = here_.path("game")}));
    play.step(key::right);
    play.step(key::right);
    EXPECT_EQ(here_.read("meadow-1.png"), encode_png(play.picture()));
}

TEST_F(RealWindow, DrawsTheInspectorAndTheHelp) {
    open();
    ASSERT_TRUE(eventually([&] { return hero_x() == 16; }));
    press("Tab");
    EXPECT_TRUE(eventually([&] { return pixel(16, hero_line) == 0xFF00FF; })) << "the hitbox";
    EXPECT_EQ(pixel(159, 30), sky);
    desktop_.xdotool("mousemove " + std::to_string(left + 24 * scale) + " " + std::to_string(top + hero_line * scale));
    EXPECT_TRUE(eventually([&] { return pixel(159, 30) != sky; })) << "the hero's fields";
    press("Tab F1");
    EXPECT_TRUE(eventually([&] { return pixel(159, 30) == sky && pixel(80, 60) != sky; }));
}

TEST_F(RealWindow, ScalesByWholeNumbersWhenResized) {
    open();
    desktop_.xdotool("search --class pulo windowmove 0 0 windowsize 600 460");
    const int new_left = (600 - 3 * 160) / 2;
    EXPECT_TRUE(
        eventually([&] { return desktop_.pixel(new_left, 30) == sky && desktop_.pixel(new_left - 1, 30) == 0; }));
}

TEST_F(RealWindow, KeepsSavedValuesBetweenPlays) {
    for (const std::string best : {"best 1\n", "best 2\n"}) {
        open();
        walk_to_the_wall();
        ASSERT_EQ(close(), 0);
        ASSERT_EQ(here_.list("data/pulo/saves").size(), 1);
        EXPECT_THAT(here_.read("data/pulo/saves/" + *here_.list("data/pulo/saves").begin()), HasSubstr(best));
    }
}

TEST_F(RealWindow, StoresASaveOnceTheDiskTakesItAgain) {
    open();
    here_.write("data/pulo/saves", "in the way");
    walk_to_the_wall();
    ASSERT_TRUE(comes_to_say("cannot write"));
    std::filesystem::remove(here_.path("data/pulo/saves"));
    ASSERT_EQ(close(), 0);
    EXPECT_THAT(here_.read("data/pulo/saves/" + *here_.list("data/pulo/saves").begin()), HasSubstr("best 1\n"));
}

TEST_F(RealWindow, SendsSoundToTheDevice) {
    here_.write("game/game.pulo", daylight + "sound ping { notes \"C5 E5 G5\" }\non start { play(ping) }\n");
    open({"game"}, {{"SDL_AUDIODRIVER", "disk"}, {"SDL_DISKAUDIOFILE", here_.path("heard")}});
    EXPECT_TRUE(eventually([&] { return here_.read("heard").find_first_not_of('\0') != std::string::npos; }));
}

TEST_F(RealWindow, GivesAnMpagdGameItsOwnKeys) {
    here_.write("room.agd", waiting_room);
    open({"room.agd", "--record", "played.keys"});
    // The screen and its border are 288 by 224, at their own size. The sprite's first pixel is lit.
    const auto is_lit = [&](int x) {
        return desktop_.pixel((Desktop::width - 256) / 2 + x, (Desktop::height - 192) / 2 + 56) != 0;
    };
    ASSERT_TRUE(eventually([&] {
        press("k sleep 0.2");
        return is_lit(32) && !is_lit(33);
    }));
    press("p");
    EXPECT_TRUE(eventually([&] { return !is_lit(32); }));
    ASSERT_EQ(close(), 0);
    EXPECT_THAT(player_->errors(), HasSubstr("Saved played.keys\n"));
    EXPECT_THAT(here_.read("played.keys"), HasSubstr(" R\n"));
}

}  // namespace
}  // namespace pulo::support
