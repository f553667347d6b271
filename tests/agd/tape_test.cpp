// The Spectrum's driver draws what the host's draws.
#include <array>
#include <random>

#include "agd/small_game.hpp"
#include "support/spectrum.hpp"

namespace pulo::agd::testing {
namespace {

support::Spectrum load_tape(const Source& source, bool unattended, support::SpectrumOptions options = {}) {
    const Outcome<Build> tape = build(source, {.unattended = unattended});
    if (!tape) throw std::runtime_error(tape.messages);
    return {as_bytes(tape->file), support::parse_symbols(tape->symbols), options};
}

/// The two screens as one bit for each pixel's red, green and blue.
bool screens_match(const Trial& trial, const support::Spectrum& spectrum) {
    const Picture ours = trial.play.picture();
    const support::Screenshot theirs = spectrum.picture();
    const int our_border = (ours.width - 256) / 2;
    const int left = (theirs.width - 256) / 2;
    const int top = (theirs.height - 192) / 2;
    for (int y = 0; y < 192; ++y) {
        for (int x = 0; x < 256; ++x) {
            const auto* pixel =
                &ours.rgba[4 * static_cast<std::size_t>((y + our_border) * ours.width + x + our_border)];
            const unsigned colour = unsigned{pixel[0]} << 16 | unsigned{pixel[1]} << 8 | pixel[2];
            if (((colour ^ theirs.at(x + left, y + top)) & 0x808080) != 0) return false;
        }
    }
    return true;
}

void expect_same_on_tape(const SmallGame& game, int ticks, int every = 4) {
    Trial trial(game);
    support::Spectrum spectrum = load_tape(game.source(), true);
    ASSERT_TRUE(spectrum.run_tick()) << spectrum.whereabouts();
    for (int tick = 0; tick < ticks; ++tick) {
        trial.step();
        ASSERT_TRUE(spectrum.run_tick()) << spectrum.whereabouts();
        if (tick % every != 0 && tick + 1 != ticks) continue;
        ASSERT_TRUE(screens_match(trial, spectrum)) << "tick " << tick;
    }
}

TEST(Tape, SpritesAndObjectsAtEveryShiftAndEdge) {
    expect_same_on_tape({.events = "EVENT GAMEINIT COLOUR 7 CLS"
                                   " EVENT PLAYER ADD 7 TO X ADD 5 TO Y ANIMATE SPRITEINK 3 GET 0 PUT X Y 0",
                         .sprite_height = 24},
                        110, 9);
}

TEST(Tape, TextOfEveryKind) {
    expect_same_on_tape(
        {"EVENT MAINLOOP1 ADD 1 TO A B A DIVIDE B BY 2 INK A PAPER 0 PRINTMODE 0 SCORE 777"
         " AT A 28 PRINT \"Wraps\rround\" DISPLAY TRIPLEDIGITS A SHOWSCORE 4 CHR 'x' DISPLAY SECONDS CLOCK"
         " AT 12 29 SHOWSCORE REPEAT 3 PUTBLOCK B ENDREPEAT"
         " PRINTMODE 1 AT A 30 PRINT \"Tall\" IF A 20 CLW ENDIF"},
        26, 2);
}

TEST(Tape, ParticlesTickerAndCollectables) {
    expect_same_on_tape({"EVENT GAMEINIT COLOUR 6 CLS AT 20 3 TICKER 9 \"Scrolling\""
                         " EVENT PLAYER SPRITERIGHT GETBLOCKS TRAIL STAR A ADD 1 TO A PLOT A A"
                         " IF A 3 EXPLODE 20 LASER 0 LASER 1 ENDIF IF A 9 REDRAW ENDIF",
                         "000000000000 000000000000 000000000000 000000000000 "
                         "000000000000 400008080040 000000800000 222222222222"},
                        30);
}

TEST(Tape, RoomsOfRunsAndPatterns) {
    std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): the test must repeat
    std::string room;
    while (room.size() < 96) {
        const std::size_t back = std::array<std::size_t, 6>{1, 2, 3, 11, 12, 24}[random() % 6];
        room += static_cast<char>('0' + random() % 9);
        for (auto count = random() % 6; count > 0 && room.size() >= back; --count) room += room[room.size() - back];
    }
    room.resize(96);
    const Trial trial(SmallGame{.room = room, .placings = "SPRITEPOSITION 0 0 100 0"});
    for (int cell = 0; cell < 60; ++cell) {
        EXPECT_EQ(trial.is_lit(16 + cell % 12 * 8, 16 + cell / 12 * 8), room[static_cast<std::size_t>(cell)] != '0');
    }
    expect_same_on_tape({"EVENT PLAYER SCREENRIGHT IF CLOCK 4 SCREENLEFT ENDIF", room}, 3, 1);
}

TEST(Tape, TheControlMenuChoosesAKempstonJoystick) {
    const SmallGame game{
        "EVENT INTROMENU CONTROLMENU EVENT PLAYER IF KEY LEFT A 1 ENDIF IF KEY DOWN B 1 ENDIF"
        " IF KEY RIGHT C 1 ENDIF IF KEY UP C 1 ENDIF"};
    support::Spectrum spectrum = load_tape(game.source(), false, {.joystick = true});
    EXPECT_FALSE(spectrum.run_tick(0, 20));
    ASSERT_TRUE(spectrum.run_tick(key::two));
    ASSERT_TRUE(spectrum.run_tick(key::left | key::down));
    EXPECT_EQ(spectrum.read_byte("a") + spectrum.read_byte("b"), 2);
    EXPECT_EQ(spectrum.read_byte("c"), 0);
}

TEST(Tape, KeysCanBeRedefined) {
    const SmallGame game{"EVENT INTROMENU DEFINEKEY UP EVENT PLAYER IF KEY UP ADD 1 TO A ENDIF"};
    support::Spectrum spectrum = load_tape(game.source(), false);
    EXPECT_FALSE(spectrum.run_tick(0, 20));
    ASSERT_TRUE(spectrum.run_tick(key::four));
    for (const Keys keys : {key::up, key::four, key::four}) ASSERT_TRUE(spectrum.run_tick(keys));
    EXPECT_EQ(spectrum.read_byte("a"), 2);
}

}  // namespace
}  // namespace pulo::agd::testing
