// The parts of the player that need no window.
#include <gmock/gmock.h>

#include <random>

#include "player/controls.hpp"
#include "player/reloader.hpp"
#include "player/text_layout.hpp"
#include "player/timeline.hpp"
#include "support/little_games.hpp"
#include "support/scratch.hpp"

namespace pulo::player {
namespace {

using namespace pulo::support;
using testing::ElementsAre;

void play_for(Timeline& timeline, int steps, const Input& input = {}) {
    while (steps-- > 0) timeline.step(input);
}

int value_of(const Timeline& timeline, std::string_view name) { return timeline.play().read(name).value().number; }

TEST(Timeline, ComesBackToEveryStateEvenInsideAWait) {
    for (const Source& source : {source_of(meadow), source_of(waiting_room, "room.agd")}) {
        Timeline timeline(game_of(source));
        std::mt19937 random(7);
        std::vector<Input> inputs;
        std::vector<Snapshot> states{timeline.play().snapshot()};
        for (int step = 0; step < 300; ++step) {
            const bool idle = random() % 3 == 0;
            inputs.push_back(idle ? Input() : Input{static_cast<Keys>(random() & 0x13), random() % 4 == 0 ? "P" : ""});
            timeline.step(inputs.back());
            states.push_back(timeline.play().snapshot());
        }
        for (std::size_t step = 300; step >= 7; step -= 7) {
            timeline.rewind_to(step - 7);
            ASSERT_EQ(timeline.play().snapshot(), states[step - 7]) << step;
            timeline.redo();
            for (std::size_t again = step - 6; again < step; ++again) timeline.step(inputs[again]);
            ASSERT_EQ(timeline.play().snapshot(), states[step]) << step;
        }
    }
}

TEST(Timeline, ReachesBackHalfAnHourAndKeepsAllTheKeys) {
    constexpr int half_an_hour = 29 * 60 * 60;
    Timeline timeline(game_of(counter));
    for (int step = 0; step < half_an_hour + 10'000; ++step) {
        timeline.step({key::right});
        timeline.take_sound();
    }
    timeline.rewind_to(0);
    EXPECT_GT(timeline.now(), 0);
    EXPECT_LE(timeline.now(), 10'000);
    EXPECT_EQ(value_of(timeline, "total"), timeline.now());
    EXPECT_EQ(timeline.keys().length(), timeline.now());
}

TEST(Timeline, RecordsWhatIsLeftAfterARewindAndWhatWasTyped) {
    Timeline timeline(game_of(source_of(waiting_room, "room.agd"), {.unattended = true}));
    play_for(timeline, 10, {0, "P"});
    timeline.rewind_to(4);
    play_for(timeline, 2, {key::left});
    EXPECT_EQ(timeline.keys().text(), "4 R\n2 L\n");
}

TEST(Timeline, RewindsPastAnEditWithoutUndoingIt) {
    Timeline timeline(game_of(counter));
    play_for(timeline, 10, {key::right});
    timeline.edit(game_of(replaced(counter, "+= 1", "+= 100")));
    play_for(timeline, 2, {key::right});
    EXPECT_EQ(value_of(timeline, "total"), 210);
    timeline.rewind_to(11);
    EXPECT_EQ(value_of(timeline, "total"), 110);
    timeline.rewind_to(5);
    play_for(timeline, 2, {key::right});
    EXPECT_EQ(value_of(timeline, "total"), 205);

    std::vector<int> totals;
    timeline.review(3, [&](const Play& play) { totals.push_back(play.read("total")->number); });
    EXPECT_THAT(totals, ElementsAre(4, 5, 105, 205));
}

TEST(Timeline, GoesOnFromBeforeAFaultOnceItIsMended) {
    Timeline timeline(game_of(meadow));
    play_for(timeline, 20, {key::right});
    play_for(timeline, 5, {key::up | key::action});
    ASSERT_TRUE(timeline.has_ended());
    timeline.edit(game_of(replaced(meadow, "[score + 3]", "[1]")));
    EXPECT_EQ(timeline.now(), 20);
    timeline.redo();
    EXPECT_EQ(value_of(timeline, "counts[1]"), 1);
}

TEST(Reloader, SurvivesAHalfWrittenFileThatCompiles) {
    const Scratch scratch;
    Reloader reloader({.path = scratch.write("game.pulo", meadow)}, {});
    Timeline timeline(*reloader.compile());
    play_for(timeline, 20, {key::right});
    const int x = value_of(timeline, "Hero.x");
    EXPECT_FALSE(reloader.has_changed());

    for (const std::string& text : {meadow.substr(0, meadow.find("actor Hero")) + "level Field { map \".\" }",
                                    meadow.substr(0, meadow.find("level Field")) + "level Field { map \".\" }",
                                    meadow.substr(0, meadow.find("level Field")), meadow}) {
        scratch.write("game.pulo", text);
        ASSERT_TRUE(reloader.has_changed());
        Outcome<Game> game = reloader.compile();
        ASSERT_TRUE(game) << game.messages;
        reloader.apply(*game, timeline);
        play_for(timeline, 30);
    }
    EXPECT_EQ(value_of(timeline, "Hero.x"), x);
    EXPECT_EQ(value_of(timeline, "score"), 10);
}

TEST(Reloader, SeesAMissingFileArriveInAnotherCase) {
    const Scratch scratch;
    Reloader reloader({.path = scratch.write("game.pulo", "use \"more.pulo\"\n" + counter)}, {});
    EXPECT_FALSE(reloader.compile());
    EXPECT_FALSE(reloader.has_changed());
    scratch.write("More.pulo", "var more = 1\n");
    EXPECT_TRUE(reloader.take_edit().value_or(Outcome<Game>()));
}

TEST(Reloader, KeepsThePlayBetweenTwoQuickEdits) {
    const Scratch scratch;
    Reloader reloader({.path = scratch.write("game.pulo", counter)}, {});
    Timeline timeline(*reloader.compile());
    for (const char* added : {"var one = 1\n", "var one = 2\nvar two = 2\n"}) {
        play_for(timeline, 5, {key::right});
        scratch.write("game.pulo", added + counter);
        reloader.apply(*reloader.compile(), timeline);
    }
    EXPECT_EQ(value_of(timeline, "total"), 10);
}

TEST(Reloader, NoticesAFileThatWasMissing) {
    const Scratch scratch;
    Reloader reloader({.path = scratch.write("game.pulo", "use \"more.pulo\"\n" + counter)}, {});
    EXPECT_FALSE(reloader.compile());
    EXPECT_FALSE(reloader.has_changed());
    scratch.write("more.pulo", "");
    EXPECT_TRUE(reloader.has_changed());
}

TEST(Reloader, ShowsNoErrorInAFileThatIsStillBeingWritten) {
    const Scratch scratch;
    // The editor finishes just after the compiler has read the first half.
    const auto finish = [&](const std::string& path) {
        if (path.ends_with("more.pulo")) scratch.write("game.pulo", counter);
    };
    Reloader reloader({.path = scratch.write("game.pulo", counter), .on_read = finish}, {});
    ASSERT_TRUE(reloader.compile());
    scratch.write("game.pulo", "use \"more.pulo\"\n");
    EXPECT_FALSE(reloader.take_edit().has_value());
    EXPECT_TRUE(reloader.take_edit().value());
    scratch.write("game.pulo", "oops");
    EXPECT_FALSE(reloader.take_edit().value());
}

TEST(TextLayout, BreaksWordsButSlidesAQuotedLine) {
    EXPECT_THAT(wrap("ação 日本 abcdefghijklm\n", 10), ElementsAre("a\xE7\xE3o ??", "abcdefghij", "klm"));
    EXPECT_THAT(wrap("    0123456789abcdefghij\n                   ^\n", 10), ElementsAre("abcdefghij", "     ^"));
}

TEST(Keyboard, MeansTheSameInAWindowAndOnAPage) {
    const std::pair<const char*, SDL_Scancode> keys[] = {{"ArrowLeft", SDL_SCANCODE_LEFT},
                                                         {"ArrowRight", SDL_SCANCODE_RIGHT},
                                                         {"ArrowUp", SDL_SCANCODE_UP},
                                                         {"ArrowDown", SDL_SCANCODE_DOWN},
                                                         {"Space", SDL_SCANCODE_SPACE},
                                                         {"ShiftLeft", SDL_SCANCODE_LSHIFT},
                                                         {"ShiftRight", SDL_SCANCODE_RSHIFT},
                                                         {"Enter", SDL_SCANCODE_RETURN},
                                                         {"NumpadEnter", SDL_SCANCODE_KP_ENTER},
                                                         {"KeyA", SDL_SCANCODE_A},
                                                         {"KeyY", SDL_SCANCODE_Y},
                                                         {"Digit0", SDL_SCANCODE_0},
                                                         {"", SDL_SCANCODE_UNKNOWN}};
    for (const auto& [code, scancode] : keys) EXPECT_EQ(static_cast<int>(input::place_named(code)), scancode) << code;
}

TEST(Keyboard, GivesAnMpagdGameItsLettersAndNoButtons) {
    input::Keyboard keyboard;
    keyboard.set_classic(true);
    keyboard.press(input::place_named("KeyA"), 'q');
    keyboard.press(input::place_named("KeyO"), U'\u0449');
    keyboard.press(input::place_named("Digit1"), '&');
    keyboard.press(input::place_named("Space"), ' ');
    keyboard.press(input::place_named("ArrowUp"), 0);
    keyboard.release_all();
    const Input tapped = keyboard.take();
    EXPECT_EQ(tapped.typed, "QO1 ");
    EXPECT_EQ(tapped.keys, key::up);
    EXPECT_EQ(keyboard.take().typed, "");
}

TEST(Controls, TakeAGamepadThatComesAndGoes) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    ASSERT_EQ(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    {
        Controls controls;
        const auto keys = [&] {
            for (SDL_Event event; SDL_PollEvent(&event) != 0;) controls.handle(event);
            return controls.take_input().keys;
        };
        const int number = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                                     SDL_CONTROLLER_BUTTON_MAX, 0);
        SDL_Joystick* pad = SDL_JoystickOpen(number);
        EXPECT_EQ(keys(), 0);
        SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1);
        SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_LEFTSHOULDER, 1);
        SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, -30'000);
        SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, 3000);
        EXPECT_EQ(keys(), key::jump | key::left);
        EXPECT_TRUE(controls.is_rewinding());
        SDL_JoystickDetachVirtual(number);
        EXPECT_EQ(keys(), 0);
    }
    SDL_Quit();
}

}  // namespace
}  // namespace pulo::player
