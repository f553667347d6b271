// No tick is late on the original Game Boy. The emulator counts cycles, so this does not depend on the host's speed.
#include <gtest/gtest.h>

#include "pulo/build.hpp"
#include "pulo/play.hpp"
#include "support/game_boy.hpp"

namespace pulo {
namespace {

using support::Counters;
using support::GameBoy;
using support::parse_symbols;

void expect_no_late_tick(const std::string& game, const std::string& keys_file, std::uint64_t frames) {
    const Outcome<Build> built = build({.path = game}, {.platform = Platform::gb});
    const Outcome<Replay> keys = Replay::load(keys_file);
    ASSERT_TRUE(built && keys) << built.messages << keys.messages;
    GameBoy console(as_bytes(built->file), parse_symbols(built->symbols));
    ASSERT_TRUE(console.run_tick());
    for (std::uint64_t tick = 0; tick < keys->length(); ++tick) {
        const Counters before = console.counters();
        const std::uint8_t redraws = console.read_byte("lib.redraws");
        ASSERT_TRUE(console.run_tick(keys->at(tick))) << console.whereabouts();
        if (console.read_byte("lib.redraws") != redraws) continue;
        ASSERT_LE((console.counters() - before).frames, frames) << "tick " << tick;
    }
    EXPECT_EQ(console.faults().total(), 0);
}

TEST(GameBoyTiming, TheCrowdKeepsTime) {
    expect_no_late_tick("bench/ticks/crowd/thirty.pulo", "bench/ticks/crowd/demo.keys", 2);
}

TEST(GameBoyTiming, TheCrowdKeepsTimeAtSixtyTicksASecond) {
    expect_no_late_tick("bench/ticks/crowd/sixty.pulo", "bench/ticks/crowd/demo.keys", 1);
}

TEST(GameBoyTiming, TheCrowdStaysInView) {
    const Outcome<Game> game = Game::compile({.path = "bench/ticks/crowd/sixty.pulo"});
    const Outcome<Replay> keys = Replay::load("bench/ticks/crowd/demo.keys");
    ASSERT_TRUE(game && keys) << game.messages << keys.messages;
    Play play(*game);
    for (std::uint64_t tick = 0; tick < keys->length(); ++tick) {
        play.step(keys->at(tick));
        const std::vector<Inspection::Actor> actors = play.inspect().actors;
        ASSERT_EQ(actors.size(), 21);
        for (const Inspection::Actor& actor : actors) {
            ASSERT_TRUE(actor.hitbox.x >= 0 && actor.hitbox.x + actor.hitbox.width <= 160) << "tick " << tick;
        }
    }
}

}  // namespace
}  // namespace pulo
