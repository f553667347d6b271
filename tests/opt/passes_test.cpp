// That the passes do their work. That they keep a program's meaning is the random-program test's affair.
#include <gmock/gmock.h>

#include "front/compile.hpp"
#include "ir/edit.hpp"
#include "ir/print.hpp"
#include "ir/verify.hpp"
#include "opt/optimise.hpp"
#include "opt/passes.hpp"

namespace pulo::opt {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// Compiled as a machine would get it, but with only the variables whose names start with "out" observed.
ir::Module compiled(const std::string& source) {
    MemoryFiles files;
    Sources sources;
    Diagnostics diagnostics;
    const std::string prelude = "extern function input() -> u8\nextern function output(n: u8)\n";
    const FileId main = sources.add({.path = "game.pulo", .name = "game.pulo", .text = prelude + source});
    std::optional<front::Compiled> result = front::compile(main, {.trusted = true}, files, sources, diagnostics);
    if (!result) throw std::runtime_error(diagnostics.render(sources));
    for (ir::Global& global : result->module.globals) global.observed = global.name.starts_with("out");
    for (ir::Function& function : result->module.functions) {
        for (ir::Block& block : function.blocks) {
            std::erase_if(block.code, [&](ir::ValueId value) { return function.values[value].op == ir::Op::check; });
        }
    }
    return std::move(result->module);
}

std::string optimised(const std::string& source, Level level = Level::full) {
    ir::Module module = compiled(source);
    optimise(module, level);
    EXPECT_EQ(ir::verify(module), "");
    return ir::print(module);
}

int count(const std::string& text, std::string_view part) {
    int found = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
    return found;
}

TEST(Passes, IntsThatStaySmallBecomeBytes) {
    const std::string text = optimised(R"(
        var frame = 0
        var speeds: int[8]
        function main() { loop {
            frame += 1
            if frame == 12 { frame = 0 }
            for i in 0 until 8 {
                if speeds[i] < 5 { speeds[i] += 1 } else { speeds[i] = -5 }
                if speeds[i] > frame { output(u8(i)) }
            }
        } })");
    EXPECT_THAT(text, Not(HasSubstr(":w")));
}

TEST(Passes, AnIntThatGoesRoundNeedsNoDivision) {
    const std::string text = optimised("var n = 0\nfunction main() { loop {\nn = (n + 1) % 3\noutput(u8(n))\n} }");
    for (const char* gone : {":w", "remainder", "divide"}) EXPECT_THAT(text, Not(HasSubstr(gone)));
}

TEST(Passes, ALongRowOfTestsOfOneValueTakesABoundedNumberOfCopies) {
    constexpr std::size_t tests = 400;
    std::string source = "function main() {\nconst n = word(input(), input())\n";
    for (std::size_t n = 0; n < tests; ++n) source += fmt::format("if n == {} {{ output(1) }}\n", n);
    ir::Module module = compiled(source + "}");
    Function& main = module.functions[FunctionId{}];
    ir::compact(main);
    const Context context{module, Level::full};
    const std::size_t most = main.blocks.size() + context.copies_left;
    ASSERT_LT(most, tests * tests / 2);
    EXPECT_TRUE(run(thread_jumps, main, context));
    EXPECT_LE(main.blocks.size(), most);
    EXPECT_EQ(ir::verify(module), "");
}

TEST(Passes, TwoBoundsBecomeOneTest) {
    const std::string text =
        optimised("function main() {\nconst n = int(input()) * 3 - 400\nif n < -9 or n > 9 { output(1) }\n}");
    EXPECT_EQ(count(text, "branch"), 1);
}

TEST(Passes, SeparateTestsOfOneValueBecomeASelect) {
    const std::string text = optimised(R"(
        function main() { const n = input()
                          if n == 1 { output(input()) }
                          if n == 2 { output(4) }
                          if n == 5 { begin_tick() } })");
    EXPECT_EQ(count(text, "select"), 1);
    EXPECT_EQ(count(text, "branch"), 0);
}

TEST(Passes, AnInlineFunctionDoesNotMultiplyWhatItCalls) {
    const std::string text = optimised(R"(
        function big(n: u8) { repeat n { output(input() ^ 77) } }
        inline function small(n: u8) { big(n + 1) }
        function main() { small(input())
                          small(input())
                          small(input()) })");
    EXPECT_EQ(count(text, "bit_xor"), 1);
}

TEST(Passes, ASweepOf256EndsWhenItsIndexWraps) {
    const std::string text = optimised("var out: u8[256]\nfunction main() { for n in out { n = input() } }");
    EXPECT_THAT(text, ContainsRegex("add v[0-9]+, 1\n *branch"));
}

TEST(Passes, ACountOf256NeedsOneByte) {
    EXPECT_THAT(optimised("function main() { for i in 0 until 256 { output(u8(i)) } }"), Not(HasSubstr(":w")));
}

TEST(Passes, AFeatureThatNoDataUsesVanishes) {
    const std::string text = optimised(R"(
        const kinds: u8[] = [1, 2, 9, 2]
        var laps = 0
        var armed = false
        function main() { loop {
            laps += 1
            const one = kinds[input() & 3]
            if one == 3 or one & 4 != 0 { armed = true }
            for i in 0 until input() { if armed { output(99) } }
        } })");
    for (const char* gone : {"kinds", "laps", "armed", "output", "branch"}) EXPECT_THAT(text, Not(HasSubstr(gone)));
}

TEST(Passes, TruthValuesBecomeBranches) {
    const std::string text = optimised(R"(
        function is_digit(c: u8) -> bool { return c >= '0' and c <= '9' }
        function main() { if not is_digit(input()) { output(1) } })");
    EXPECT_THAT(text, Not(HasSubstr("phi")));
    EXPECT_EQ(count(text, "branch"), 2);
}

TEST(Passes, SignaturesShrinkAndTwinsMerge) {
    const std::string body =
        "(n, times, unused) -> int { repeat times { output(u8(n) + input()) }\noutput(7)\nreturn n }\n";
    const std::string text = optimised(
        "function one" + body + "function two" + body +
        "function main() { for i in 0 until 9 {\none(i, 3, i)\ntwo(input(), 3, 1)\none(5, 3, 2)\ntwo(6, 3, 2)\n} }");
    EXPECT_THAT(text, ContainsRegex("function (one|two)\\(b\\)\n"));
    EXPECT_EQ(count(text, "function "), 2);
}

TEST(Passes, AnUnusedCounterCountsDown) {
    const std::string text = optimised("function main() { for i in 100 until 300 { output(1) } }");
    EXPECT_THAT(text, ContainsRegex("phi .*200"));
    EXPECT_THAT(text, ContainsRegex("add v[0-9]+, 255\n *branch"));
}

TEST(Passes, AStridedIndexGetsItsOwnCounter) {
    const std::string text = optimised(R"(
        var out: u8[16][32]
        function main() { const column = input() & 31
                          for row in 0 until 16 { out[row][column] = 1 } })");
    EXPECT_THAT(text, ContainsRegex(":w = add v[0-9]+, 32"));
    EXPECT_THAT(text, Not(HasSubstr("shift_left")));
}

TEST(Passes, ALoopKeepsItsVariableInAValueAndItsInvariantsOutside) {
    const std::string text = optimised(R"(
        var out: u8
        var out_row: u8[50]
        function main() { const a = input()
                          for i in 0 until 50 { out += out_row[i] ^ a * a } })");
    EXPECT_THAT(text, ContainsRegex("multiply.*phi.*branch.*store out "));
}

TEST(Passes, AChainOfTestsBecomesASelectWithOneTail) {
    const std::string text = optimised(R"(
        function main() { const n = input()
                          if n == 1 { output(9) } else if n == 2 { output(4) } else if n == 5 {
                              output(n ^ input())
                          } })");
    EXPECT_EQ(count(text, "select"), 1);
    EXPECT_EQ(count(text, "call output"), 1);
}

TEST(Passes, StoresThatNothingReadsGo) {
    const std::string text = optimised(R"(
        var scratch: u8
        var out: u8
        function main() { loop {
            scratch = input()
            out = 1
            output(scratch)
            out = 2
            begin_tick()
        } })");
    EXPECT_THAT(text, Not(HasSubstr("scratch")));
    EXPECT_EQ(count(text, "store out"), 1);
}

TEST(Passes, HardwareIsAlwaysTouched) {
    const std::string text = optimised(R"(
        var port: u8 at 0xFF00
        function main() { port = 1
                          port = 1
                          const first = port
                          while port == 0 { } })");
    EXPECT_EQ(count(text, "store port"), 2);
    EXPECT_GE(count(text, "load port"), 2);
}

TEST(Passes, WhatAnInterruptCanReachIsReadAgainAfterACallAndInALoop) {
    const std::string text = optimised(R"(
        var clock: u8
        var out: u8
        export function work() { out += 1 }
        function main() { output(low(address(clock)))
                          const before = clock
                          work()
                          if clock != before { out = 9 }
                          while clock == before { } })");
    EXPECT_THAT(text, ContainsRegex("load clock.*call work.*load clock.*load clock"));
}

TEST(Verifier, FindsAUseBeforeItsDefinition) {
    ir::Module module = compiled("function main() { output(input()) }");
    EXPECT_EQ(ir::verify(module), "");
    for (ir::Function& function : module.functions) {
        for (ir::Block& block : function.blocks) std::reverse(block.code.begin(), block.code.end() - 1);
    }
    EXPECT_THAT(ir::verify(module), HasSubstr("does not dominate"));
}

}  // namespace
}  // namespace pulo::opt
