#include "pulo/solve.hpp"

#include <gmock/gmock.h>

#include "pulo/play.hpp"
#include "support/little_games.hpp"
#include "support/scratch.hpp"

namespace pulo::support {
namespace {

/// Effort is counted in steps, so that a slow machine gives the same verdicts.
Solution solved(const Source& source, SolveOptions options, const GameOptions& game = {},
                std::uint64_t most_steps = 5'000'000) {
    options.seconds = 1e6;
    options.on_progress = [=](const SolveProgress& progress) { return progress.steps < most_steps; };
    const Outcome<Solution> solution = solve(source, game, options);
    if (!solution) throw std::runtime_error(solution.messages);
    return *solution;
}

bool works(const Source& source, const Replay& keys, const std::string& condition) {
    Play play(game_of(source, {.conditions = {condition}}));
    while (play.steps() < keys.length()) play.step(keys.at(play.steps()));
    return play.holds(0);
}

/// A program with no engine, whose every tick runs these statements with `keys`.
Source ticking(const std::string& variables, const std::string& statements) {
    return source_of(variables + "\nfunction main() {\nloop {\nbegin_tick()\nconst keys = read_keys()\n" + statements +
                     "\n}\n}\n");
}

const std::string crate_room = R"(use platformer
var won = 0
actor Hero is Jumper {
    hitbox 10, 16
    jump_speed 5.75
    on touch Door { won = 1 }
}
actor Crate is Pushable { hitbox 16, 16 }
actor Door { hitbox 8, 8 }
level Room {
    legend { "H" Hero  "B" Crate  "D" Door  "#" wall }
    map """
        .........D
        ........##
        H.B.....##
        ##########
        """
}
)";

TEST(Solve, PushesACrateToWhereItIsNeeded) {
    const Solution solution = solved(source_of(crate_room), {.until = "won"});
    ASSERT_EQ(solution.verdict, Verdict::solved);
    EXPECT_TRUE(works(source_of(crate_room), solution.keys, "won"));
    EXPECT_LT(solution.keys.length(), 150) << "it should not dither";
}

TEST(Solve, FindsNoWayWithoutTheCrateAndClaimsNoMore) {
    const Source source = source_of(replaced(crate_room, "H.B.", "H..."));
    const Solution stopped = solved(source, {.until = "won"}, {}, 100'000);
    EXPECT_EQ(stopped.verdict, Verdict::stopped);
    ASSERT_TRUE(stopped.furthest);
    EXPECT_EQ(stopped.furthest->level, "Room");
    const Box roamed = stopped.furthest->roamed;
    EXPECT_NEAR(roamed.x + roamed.width + 10, 8 * 16, 8) << "as far as the wall";
    EXPECT_EQ(solved(source, {.until = "won", .bytes = 10'000}).verdict, Verdict::out_of_memory);
    EXPECT_EQ(solve(source, {}, {.until = "won", .seconds = 0})->verdict, Verdict::out_of_time);
}

TEST(Solve, TriesEveryStateOfAClosedRoom) {
    const std::string cell = replaced(replaced(crate_room, "........##", "##########"), "H.B.....##", "H#......##");
    EXPECT_EQ(solved(source_of(cell), {.until = "won"}).verdict, Verdict::impossible);
}

TEST(Solve, GivesTheSameKeysOnAnyNumberOfThreads) {
    EXPECT_EQ(solved(source_of(meadow), {.until = "Hero.x > 140", .threads = 1}).keys,
              solved(source_of(meadow), {.until = "Hero.x > 140", .threads = 3}).keys);
}

// Random play never presses these together, so only the complete search can open the lock.
TEST(Solve, OpensALockThatNeedsOddKeys) {
    const Source lock = ticking("var pins: u8\nconst code: u8[] = [0x7F, 0x03, 0x4C, 0x7F]",
                                "pins = if pins < 4 and keys == code[pins] then pins + 1 else 0");
    EXPECT_EQ(solved(lock, {.until = "pins == 4"}).keys.text(), "1 LRUDABC\n1 LR\n1 UDC\n1 LRUDABC\n");
    EXPECT_EQ(solved(lock, {.until = "pins == 5"}).verdict, Verdict::impossible);
}

TEST(Solve, IgnoresWhatCannotMatter) {
    const Source source =
        ticking("var clock: u16\nvar noise: u16\nvar place: u8",
                "clock += 1\nnoise = noise * 5 + keys\nif keys & 1 != 0 and place < 9 { place += 1 }");
    const Solution solution = solved(source, {.until = "place == 10"}, {}, 1'000'000);
    EXPECT_EQ(solution.verdict, Verdict::impossible);
}

// In each, the goal depends on `secret` by a different road. Forgetting it would make the goal seem out of reach.
TEST(Solve, NeverForgetsWhatCanMatter) {
    const std::string variables = R"(var secret: u8
var goal = 0
var table: u8[4]
var copy: u8
function is_ripe(n: u8) -> bool { return n == 3 }
function score() { goal = 1 }
function second(view: u8[]) -> u8 { return view[1] }
function check() {
    if secret != 3 { return }
    score()
})";
    for (const std::string road :
         {"if secret == 3 { goal = 1 }", "if is_ripe(secret) { score() }", "check()",
          "if table[3] == 1 { goal = 1 }\ntable[secret] = 1", "if second(table) == 3 { goal = 1 }\ntable[1] = secret",
          "var n = 0\nwhile n < secret { n += 1 }\ngoal = n / 3", "if copy & 4 != 0 { goal = 1 }\ncopy = secret + 1",
          "match secret {\n3 { goal = 1 }\nelse { goal = 0 }\n}", "if secret == 3 {\nbegin_tick()\ngoal = 1\n}"}) {
        const Source source = ticking(variables, road + "\nif keys == 0x7F and secret < 3 { secret += 1 }");
        EXPECT_EQ(solved(source, {.until = "goal == 1"}).verdict, Verdict::solved) << road;
    }
}

TEST(Solve, GoesOnFromAReplayAndHoldsACondition) {
    const Solution solution =
        solved(source_of(counter), {.until = "total == 7", .lasting = 20, .start = *Replay::parse("5 R")});
    EXPECT_TRUE(solution.keys.text().starts_with("7 R") || solution.keys.text().starts_with("5 R"));
    EXPECT_GE(solution.keys.length(), 27);
    EXPECT_TRUE(works(source_of(counter), solution.keys, "total == 7"));
}

TEST(Solve, ReportsAFaultThatItRunsInto) {
    const Solution solution = solved(source_of(meadow), {.until = "score == 20"}, {}, 50'000);
    EXPECT_THAT(solution.fault, testing::HasSubstr("counts[score + 3]"));
    Play play(game_of(meadow));
    while (play.steps() < solution.fault_keys.length()) play.step(solution.fault_keys.at(play.steps()));
    EXPECT_EQ(play.status(), Status::faulted);
}

TEST(Solve, GetsThroughAnMpagdGamesWaits) {
    const Source source = source_of(waiting_room, "room.agd");
    EXPECT_TRUE(works(source, solved(source, {.until = "a == 3"}).keys, "a == 3"));
}

TEST(Solve, WinsTheExamplesFromTheirTitles) {
    for (const char* path : {"examples/crates", "examples/walker"}) {
        const Source game{.path = path};
        EXPECT_TRUE(works(game, solved(game, {.until = "won"}, {}, 10'000'000).keys, "won")) << path;
    }
}

TEST(Solve, SurvivesTheRunnerOnSeveralSeeds) {
    for (const int seed : {2, 3, 40'000}) {
        const Solution solution =
            solved({.path = "examples/runner"}, {.until = "mode == playing", .lasting = 3000}, {.seed = seed});
        EXPECT_EQ(solution.verdict, Verdict::solved) << "seed " << seed;
    }
}

}  // namespace
}  // namespace pulo::support
