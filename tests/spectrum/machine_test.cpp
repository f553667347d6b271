#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/programs.hpp"
#include "support/spectrum.hpp"
#include "support/tape_reader.hpp"

namespace pulo::support {
namespace {

constexpr const char* key_echo = R"(
var keys: u8
function main() {
    loop {
        begin_tick()
        keys = read_keys()
        wait_frame()
    }
})";

/// Each tick of this one reads the keys at another point of the frame.
constexpr const char* restless_reader = R"(
var seen: u8
function main() {
    for address: u16 in 0x4000 until 0x5B00 { poke(address, 0x1E) }
    repeat 2000 { seen |= read_keys() }
})";

Spectrum load(const std::string& source, SpectrumOptions options = {}) {
    const Built built = build_program(source, Target::zx);
    EXPECT_EQ(built.error, "");
    return {built.product.file, parse_symbols(built.product.symbols), options};
}

/// A program with `tables` tables of 1,000 bytes and as many arrays of 100, which sums them all.
std::string bulky_program(int tables) {
    std::string declarations = "var sum: u16\n";
    std::string body;
    for (int n = 0; n < tables; ++n) {
        declarations += fmt::format("const table{0}: u8[] = [(n + {0}) % 7 for n in 0 until 1000]\n", n);
        declarations += fmt::format("export var zeros{}: u8[100]\n", n);
        body += fmt::format("    add(table{0})\n    add(zeros{0})\n", n);
    }
    return declarations + "function add(bytes: u8[]) { for byte in bytes { sum += byte } }\nfunction main() {\n" +
           body + "}\n";
}

TEST(SpectrumMachine, ReadsEveryCombinationOfKeysAndJoystick) {
    for (const bool joystick : {false, true}) {
        Spectrum zx = load(key_echo, {.joystick = joystick});
        ASSERT_TRUE(zx.run_tick());
        for (Keys keys = 0; keys < 128; ++keys) {
            ASSERT_TRUE(zx.run_tick(keys));
            ASSERT_EQ(zx.read_byte("keys"), keys) << "joystick: " << joystick;
        }
    }
}

TEST(SpectrumMachine, IgnoresTheFloatingBusWhereNoJoystickIsFitted) {
    Spectrum zx = load(restless_reader);
    ASSERT_TRUE(zx.run_to("finished"));
    EXPECT_EQ(zx.read_byte("seen"), 0);
}

TEST(SpectrumMachine, WaitsOneFrameWithoutBeingBusy) {
    Spectrum zx = load(key_echo);
    ASSERT_TRUE(zx.run_tick());
    ASSERT_TRUE(zx.run_tick());
    const Counters before = zx.counters();
    ASSERT_TRUE(zx.run_tick());
    EXPECT_EQ((zx.counters() - before).frames, 1);
    EXPECT_LT((zx.counters() - before).busy, 500);
    EXPECT_LT(zx.footprint(), 500);
}

TEST(SpectrumMachine, UsesAllOfTheMemory) {
    const std::string source = bulky_program(36);
    const Outcome on_tape = run_program(source, Runner::z80);
    ASSERT_EQ(on_tape.error, "");
    EXPECT_EQ(on_tape.values.at("sum"), run_program(source, Runner::vm).values.at("sum"));
}

TEST(SpectrumMachine, KeepsATableThatIsTooLargeForTheLowMemoryInTheHigh) {
    const std::string table = "export const large: u8[] = [n % 5 for n in 0 until 10000]\n";
    EXPECT_EQ(build_program(table + bulky_program(26), Target::zx).error, "");
}

TEST(SpectrumMachine, RefusesWhatDoesNotFit) {
    EXPECT_THAT(build_program(bulky_program(40), Target::zx).error, testing::HasSubstr("table"));
}

TEST(SpectrumMachine, LoadsAboveBasicAndItsStack) {
    const LoadedTape tape = read_tape(build_program(bulky_program(36), Target::zx).product.file);
    ASSERT_EQ(tape.blocks.size(), 3);
    EXPECT_GT(tape.stack_top, tape.blocks[0].address + tape.blocks[0].bytes.size() + 200);
    EXPECT_GT(tape.blocks[1].address, tape.stack_top);
}

TEST(SpectrumMachine, AGameMayUseTheNamesOfTheStartUpCode) {
    EXPECT_EQ(find_disagreement(R"(
        var boot = 1
        var initialise = 2
        var fast_end = 3
        function fast_blank() { fast_end += boot + initialise }
        function main() { fast_blank() })"),
              "");
}

}  // namespace
}  // namespace pulo::support
