// Programs that lead the code generator down the paths that small random ones seldom take. Each must agree with the
// VM, and its listing must show that the path was taken.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/programs.hpp"

namespace pulo::codegen {
namespace {

using support::Runner;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// Gives numbers that the optimiser cannot foresee.
constexpr std::string_view noise = R"(
var state: u16 = 1
function noise() -> u8 {
    state = state * 25173 + 13849
    return high(state)
}
)";

/// Checks the program on every runner, and gives its listing. With no effort, the search takes its way out of a dead
/// end at every step and edge, so that is checked too.
std::string checked(const std::string& program, Runner runner = Runner::z80) {
    const std::string source = program + std::string(noise);
    EXPECT_EQ(support::find_disagreement(source), "");
    const support::Outcome searched = support::run_program(source, runner, true);
    for (const Runner cpu : {Runner::z80, Runner::sm83}) {
        const support::Outcome plain = support::run_program(source, cpu, false, 0);
        EXPECT_EQ(plain.error, "");
        EXPECT_EQ(plain.values, searched.values);
    }
    return searched.listing;
}

/// `pattern` once for each number, which stands in for its `{0}`.
std::string repeated(int count, std::string_view pattern) {
    std::string text;
    for (int number = 0; number < count; ++number) text += fmt::format(fmt::runtime(pattern), number);
    return text;
}

TEST(Layout, ACountedLoopEndsWithItsPage) {
    const std::string listing = checked(R"(
record Ball { x: u8, pace: u8 }
var balls: Ball[20]
function main() {
    for ball in balls { ball.pace = noise() }
    repeat 9 { for ball in balls { ball.x += ball.pace + noise() } }
})");
    EXPECT_THAT(listing, ContainsRegex("ld [a-z]+, (236|0x..EC)\n"));
    EXPECT_THAT(listing, Not(HasSubstr("cp 20")));
}

TEST(Layout, AFocusedRecordIsReachedThroughIx) {
    const std::string fields = repeated(24, "f{0}: u8\n");
    const std::string steps = repeated(24, "if noise() > 99 {{ things[focus()].f{0} += noise() }}\n");
    const std::string source = ("record Thing {\n" + fields + "}\nvar things: Thing[12]\n" + R"(
function focus() -> u8 { return actor_slots }
function pick() { actor_slots = noise() % 12 }
function step() {
)" + steps + R"(
    if noise() > 200 { pick() }
    things[focus()].f0 ^= things[noise() % 12].f1
}
function main() {
    repeat 30 {
        pick()
        step()
        if noise() > 50 { step() }
    }
})");
    // Only a library's variable can be the focus, and only the VM would show it, so the two CPUs check each other.
    const support::Outcome outcome = support::run_program(source + std::string(noise), Runner::z80, true);
    EXPECT_EQ(outcome.error, "");
    EXPECT_EQ(outcome.values, support::run_program(source + std::string(noise), Runner::sm83).values);
    EXPECT_THAT(outcome.listing, ContainsRegex("\\(ix [-+] "));
}

TEST(Frames, SlotsThatDoNotFitNearByLieElsewhere) {
    const std::string globals = repeated(230, "var g{0}: u8\n");
    const std::string listing = checked(globals + "function main() {\n" + repeated(70, "const v{0} = noise()\n") +
                                        repeated(230, "g{0} = noise()\n") + repeated(70, "g{0} ^= v{0}\n") + "}\n");
    EXPECT_THAT(listing, HasSubstr("(locals"));
}

TEST(Frames, RecursionKeepsWhatIsAliveAndPassesManyArguments) {
    const std::string listing = checked(R"(
var total = 0
function spread(a, b, c, d, e: u8) -> int depth 5 {
    if e == 0 { return a - d }
    const left = spread(b, c + noise(), d, a, e - 1)
    return left + spread(d, a, b - left, c, e - 1) + a * 3 - b + c
}
function main() { total = spread(noise(), 2, -300, 4, 4) })");
    EXPECT_THAT(listing, Not(HasSubstr("stack top")));
}

TEST(Stack, GrowsForDeepRecursion) {
    const std::string listing = checked(R"(
var cells: u8[40]
var total = 0
function across(n, m) -> int {
    match noise() & 15 {
)" + repeated(12, "{0} {{ cells[{0}] += 1\nreturn down(n + {0}) - m }}\n") +
                                        R"(
    }
    return down(n ^ m) + n
}
function down(n) -> int depth 255 { return across(n + 1, noise()) * 3 + n }
function main() { total = down(noise()) })");
    EXPECT_THAT(listing, HasSubstr("ld sp, stack top"));
}

TEST(Stack, GrowsForALongChainOfCalls) {
    std::string source = "var total: u8\nfunction f0() { total += noise() }\n";
    for (int level = 1; level <= 200; ++level)
        source += fmt::format("export function f{}() {{ f{}()\ntotal += {} }}\n", level, level - 1, level);
    EXPECT_THAT(checked(source + "function main() { f200() }"), HasSubstr("ld sp, stack top"));
}

TEST(Frames, TooManyValuesAtOnceAreRefused) {
    const std::string source = "var sum: u8\nfunction main() {\n" + repeated(260, "const v{0} = read_keys()\n") +
                               "wait_frame()\n" + repeated(260, "sum = (sum + 3) ^ v{0}\n") + "}\n";
    EXPECT_THAT(support::run_program(source, Runner::sm83).error, HasSubstr("game.pulo:2:10: error: 'main' needs 26"));
}

TEST(Limits, CodeFarPastAnyMachineIsRefusedUnread) {
    const std::string source = "var a = 1\nvar b = 2\nfunction stir() {\n" +
                               repeated(14'000, "a = (a + {0} ^ b) + b\n") +
                               "}\nfunction main() {\nb = read_keys()\nstir()\nwait_frame()\nstir()\n}\n";
    EXPECT_THAT(support::run_program(source, Runner::z80).error,
                ContainsRegex("game.pulo:3:10: error: the game's code is far too big.*the longest function is 'stir'"));
}

TEST(Limits, AFunctionLongerThanAnyStretchOfMemoryIsCutUp) {
    const std::string source =
        "var cells: u8[200]\nvar sum: u8\nvar filler: u8[26000]\nfunction main() {\n"
        "for cell in cells { cell = noise() }\n" +
        repeated(1300, "if cells[{0} % 200] != u8({0} / 7) {{ sum = noise() ^ u8({0} & 255) }}\n") +
        "filler[int(sum) * 90] = 1\n}\n" + std::string(noise);
    const support::Outcome outcome = support::run_program(source, Runner::z80);
    EXPECT_EQ(outcome.error, "");
    EXPECT_EQ(outcome.values, support::run_program(source, Runner::vm).values);
}

TEST(Branches, AVeryLongBlockIsSearchedInPieces) {
    checked("var a = 1\nvar b: int[4]\nfunction main() {\nvar c = int(noise())\n" +
            repeated(120, "a += (c ^ {0}) - b[c & 3]\nc += a + 1\nb[a & 3] += c\n") + "}\n");
}

TEST(Branches, ManyDenseCasesJumpByTable) {
    const std::string listing = checked("var total = 0\nfunction main() {\nrepeat 99 {\nmatch noise() & 15 {\n" +
                                        repeated(12, "{0} {{ total = (total << 1) + {0} * int(noise()) }}\n") +
                                        "else { total -= 1 }\n}\n}\n}\n");
    EXPECT_THAT(listing, HasSubstr("jp (hl)"));
}

TEST(Size, ColdRunsThatRecurAreShared) {
    const std::string listing =
        checked("var cells: u8[40]\nvar at: u8\nvar sum: u8\ncold function script() {\n" +
                repeated(20, "sum += {0}\nat = (at ^ noise()) & 31\ncells[at] += sum ^ 5\n") +
                "}\nfunction main() {\nscript()\nrepeat 9 { repeat 9 { sum += noise() } }\nscript()\n}\n");
    EXPECT_THAT(listing, HasSubstr("call shared"));
}

TEST(Runtime, ArithmeticAgreesAtItsEdges) {
    const std::string listing = checked(R"(
const words: u16[] = [0, 1, 2, 7, 127, 128, 255, 256, 257, 0x7FFF, 0x8000, 0x8001, 0xFF00, 0xFFFE, 0xFFFF]
var sums: u16[16]
function note(at: u8, value: u16) { sums[at] = (sums[at] << 1 | sums[at] >> 15) + value }
function main() {
    for a in words {
        for b in words {
            note(0, a * b)
            note(1, a / b)
            note(2, a % b)
            note(3, a * low(b))
            note(4, a / low(b))
            note(5, a % low(b))
            note(6, low(a) * low(b))
            note(7, low(a) / low(b))
            note(8, low(a) % low(b))
            note(9, (a << low(b)) ^ (a >> low(b)))
            note(10, u16(int(a) >> low(b)))
            note(11, (low(a) << low(b)) ^ (low(a) >> low(b)) ^ u8(i8(a) >> low(b)))
            note(12, u8(0x80) >> (low(b) & 7))
            note(13, u16(int(a) < int(b)) + 2 * u16(i8(a) < i8(b)) + 4 * u16(int(a) < -255) + 8 * u16(int(a) > 1))
            note(15, low(a) / 10 + low(b) % 18)
            note(13, u16(int(a) < int(low(b))) + 2 * u16(int(low(a)) < int(b)) + 4 * u16(a < 128) + 8 * u16(a < 257))
            note(14, u16(int(a) >> 5) ^ u16(int(b) >> 3) ^ (a >> 4) ^ low(b >> 4) ^ u16(abs(int(low(a)) - int(low(b)))))
            note(13, (0xFFFF - a) ^ (0 - b))
            if a == b { note(13, 16) }
            if a != 0x8001 { note(13, 32) }
            note(13, a + word(low(b), 1))
            note(14, u16(int(a) >> 6) ^ u16(int(b) >> 7) ^ (a >> 5) ^ (b << 6))
        }
    }
})");
    EXPECT_THAT(listing, HasSubstr("multiply word by byte"));
    EXPECT_THAT(listing, HasSubstr("shifted bits"));
}

TEST(Layout, AnAddressMayPointOutsideItsVariable) {
    const std::string source = R"(
var first: u8
var seen: u8
function main() {
    first = 77 + read_keys()
    seen = peek(address(first) - 1 + (u16(read_keys()) + 1) % 7)
})";
    for (const Runner cpu : {Runner::z80, Runner::sm83})
        EXPECT_THAT(support::run_program(source, cpu).values.at("seen"), testing::ElementsAre(77));
}

TEST(Names, TheDriversLabelsWin) {
    const support::Built built =
        support::build_program("var finished = 5\nfunction main() { finished += 2 }", Target::gb);
    const std::unique_ptr<support::Machine> machine = support::switch_on(built);
    ASSERT_TRUE(machine->run_to("finished"));
    EXPECT_EQ(machine->read_word("finished.1"), 7);
}

}  // namespace
}  // namespace pulo::codegen
