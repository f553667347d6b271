#include "vm/machine.hpp"

#include <gmock/gmock.h>

#include "front/compile.hpp"
#include "opt/optimise.hpp"
#include "vm/moves.hpp"
#include "vm/translate.hpp"

namespace pulo::vm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Moves, InSequenceDoWhatTheyWouldAllAtOnce) {
    // Every way in which four cells can take from five.
    constexpr Cell spare = 5;
    for (int choice = 0; choice < 5 * 5 * 5 * 5; ++choice) {
        std::vector<Move> moves;
        std::vector<int> wanted{0, 1, 2, 3, 4};
        for (int to = 0, rest = choice; to < 4; ++to, rest /= 5) {
            wanted[static_cast<Cell>(to)] = rest % 5;
            if (rest % 5 != to) moves.push_back({static_cast<Cell>(to), static_cast<Cell>(rest % 5)});
        }
        std::vector<int> cells{0, 1, 2, 3, 4, spare};
        for (const Move move : in_sequence(moves, spare)) cells[move.to] = cells[move.from];
        cells.pop_back();
        ASSERT_EQ(cells, wanted);
    }
}

/// Each test runs with and without the optimiser. The game may `use "other.pulo"`.
class Vm : public testing::TestWithParam<bool> {
protected:
    std::optional<Program> translated(const std::string& source, std::vector<std::string> conditions = {}) {
        const FileId main = sources_.add({.path = "game.pulo", .name = "game.pulo", .text = source});
        const front::Options options{.conditions = std::move(conditions), .trusted = true};
        std::optional<front::Compiled> compiled = front::compile(main, options, files_, sources_, diagnostics_);
        if (!compiled) return std::nullopt;
        if (GetParam()) opt::optimise(compiled->module, Target::host);
        return translate(std::move(compiled->module), diagnostics_);
    }

    Machine start(const std::string& source, std::vector<std::string> conditions = {}) {
        std::optional<Program> program = translated(source, std::move(conditions));
        if (!program) throw std::runtime_error(messages());
        program_ = std::move(*program);
        return Machine(program_);
    }

    std::string messages() const { return diagnostics_.render(sources_); }
    const Variable& variable(std::string_view name) const { return *program_.find_variable(name); }
    const Entry& condition(std::size_t number) const { return *program_.find_entry(front::condition_name(number)); }

    std::vector<std::string> places(const Fault& fault) const {
        std::vector<std::string> found;
        for (const Span span : fault.trace) {
            found.push_back(fmt::format("{}:{}", sources_.locate(span).file, sources_.locate(span).line));
        }
        return found;
    }

    MemoryFiles files_;
    Sources sources_;
    Diagnostics diagnostics_;
    Program program_;
};

INSTANTIATE_TEST_SUITE_P(Optimised, Vm, testing::Bool());

constexpr const char* waits_inside_a_cycle = R"(
    var total = 0
    function dive(n) -> int depth 4 {
        const mine = n * 7 + read_keys()
        wait_frame()
        const below = dive(n + 1)
        begin_tick()
        return mine * 3 + below
    }
    function main() { for i in 0 until 3 { total += dive(i) ^ i } }
)";

TEST_P(Vm, StopsAtTicksAndFramesAndTheEnd) {
    Machine machine = start("var keys: u8\nfunction main() {\nbegin_tick()\nkeys = read_keys()\nwait_frame()\n}");
    EXPECT_EQ(machine.run(1), Stop::tick);
    EXPECT_EQ(machine.run(5), Stop::frame);
    EXPECT_EQ(machine.read(variable("keys")), 5);
    EXPECT_EQ(machine.run(), Stop::finished);
    EXPECT_EQ(machine.run(), Stop::finished);
}

TEST_P(Vm, ASnapshotCarriesEverythingToAFreshMachine) {
    Machine whole = start(waits_inside_a_cycle);
    Bytes snapshot = whole.save();
    Stop stop = Stop::tick;
    for (std::uint8_t keys = 0; stop != Stop::finished; ++keys) {
        Machine fresh(program_);
        fresh.restore(snapshot);
        stop = whole.run(keys);
        ASSERT_EQ(fresh.run(keys), stop);
        snapshot = fresh.save();
        ASSERT_EQ(snapshot, whole.save());
    }
    EXPECT_NE(whole.read(variable("total")), 0);
}

TEST_P(Vm, ASnapshotHoldsNoDeadRegistersAndNoConstants) {
    Machine one = start(R"(
        const squares = [n * n for n in 0 until 128]
        var odd = false
        function main() { loop { odd = squares[read_keys()] & 1 == 1
                                 begin_tick() } })");
    Machine other = one;
    one.run(3);
    other.run(9);
    EXPECT_EQ(one.save(), other.save());
    EXPECT_LT(one.save().size(), 32U);
    other.run(4);
    EXPECT_NE(one.save(), other.save());
}

TEST_P(Vm, AVariableThatIsWrittenAtAStopTakesEffect) {
    Machine machine = start("var a = 0\nvar b = 0\nfunction main() {\na = 1\nbegin_tick()\nb = a\n}");
    machine.run();
    machine.write(variable("a"), 0, 40);
    machine.run();
    EXPECT_EQ(machine.read(variable("b")), 40);
}

TEST_P(Vm, AConditionLeavesNoTrace) {
    Machine machine = start(R"(
        var n = 0
        const row = [1, 2]
        function bump() -> int { n += 1
                                 return n }
        function main() { for i in 0 until 9 { n = i
                                               begin_tick() } })",
                            {"bump() == 3", "row[n] == 1"});
    for (int tick = 0; tick < 4; ++tick) {
        ASSERT_EQ(machine.run(), Stop::tick);
        const Bytes before = machine.save();
        EXPECT_EQ(machine.call(condition(0)), tick == 2 ? 1 : 0);
        EXPECT_EQ(machine.call(condition(1)).has_value(), tick < 2);
        EXPECT_EQ(machine.save(), before);
    }
}

TEST_P(Vm, AnExternFunctionGetsArgumentsAndMemory) {
    Machine machine = start(R"(
        extern function add_up(bytes: u8[], first) -> int
        var sum = 0
        function main() { sum = add_up("AB", 1000) })");
    Machine unbound = machine;
    EXPECT_FALSE(machine.bind("other", {}));
    EXPECT_TRUE(machine.bind("add_up", [](std::span<std::uint8_t> memory, std::span<const std::uint16_t> arguments) {
        return static_cast<std::uint16_t>(memory[arguments[0]] + memory[arguments[0] + 1U] + arguments[1] +
                                          arguments[2]);
    }));
    EXPECT_EQ(machine.run(), Stop::finished);
    EXPECT_EQ(machine.read(variable("sum")), 'A' + 'B' + 2 + 1000);
    EXPECT_EQ(unbound.run(), Stop::fault);
    EXPECT_THAT(unbound.fault().message, HasSubstr("'add_up'"));
}

TEST_P(Vm, ABadIndexNamesItselfAndItsCallers) {
    files_.contents["other.pulo"] = "var row: int[4]\nfunction get(i) -> int { return row[i] }";
    Machine machine = start("use \"other.pulo\"\nvar n = -2\nfunction main() {\nn = get(n)\n}");
    EXPECT_EQ(machine.run(), Stop::fault);
    EXPECT_EQ(machine.fault().message, "index -2 is outside a list of length 4; use 0 to 3");
    EXPECT_THAT(places(machine.fault()), ElementsAre("other.pulo:2", "game.pulo:4"));
    EXPECT_EQ(machine.run(), Stop::fault);
}

TEST_P(Vm, ABadPartOfAListSaysHowFarItCanReach) {
    Machine machine = start("var name = \"abc\"\nfunction main() { name = name[0 until 5] }");
    EXPECT_EQ(machine.run(), Stop::fault);
    EXPECT_EQ(machine.fault().message, "this part of the list cannot start or end at 5; use 0 to 3");
}

TEST_P(Vm, AnEndlessLoopIsNamedRatherThanTheLoopsInsideIt) {
    files_.contents["other.pulo"] = "var n = 0\nfunction busy() { repeat 900 { n += 2 } }";
    Machine machine =
        start("use \"other.pulo\"\nfunction main() {\nwhile n != 1 {\nbusy()\nrepeat 99 { n += 4 }\n}\n}");
    EXPECT_EQ(machine.run(), Stop::fault);
    EXPECT_THAT(machine.fault().message, HasSubstr("50000000 instructions"));
    EXPECT_THAT(places(machine.fault()), ElementsAre("game.pulo:3"));
}

TEST_P(Vm, AnEmptyEndlessLoopIsKept) {
    Machine machine = start("function spin() {\nloop { }\n}\nfunction main() { spin() }");
    EXPECT_EQ(machine.run(), Stop::fault);
    EXPECT_EQ(places(machine.fault()).front(), "game.pulo:2");
}

TEST_P(Vm, PokesReachOnlyVariables) {
    Machine machine = start(R"(
        var port: u8 at 0x4000
        function main() { poke(0x4000, 7)
                          poke(0x4001 + port, 7) })");
    EXPECT_EQ(machine.run(), Stop::fault);
    EXPECT_EQ(machine.fault().kind, Fault::Kind::bad_address);
    EXPECT_EQ(machine.memory()[0x4000], 7);
}

TEST_P(Vm, RefusesMoreThanItsAddressSpace) {
    EXPECT_FALSE(translated(R"(
        var a: u8[30000]
        var b: u8[30000]
        var c: u8[30000]
        var sum: u16
        function main() { sum = address(a) + address(b) + address(c) })"));
    EXPECT_THAT(messages(), HasSubstr("there is no room for 'c'"));
}

TEST_P(Vm, AProgramSurvivesAsBytesAndDamageIsNoticed) {
    start(waits_inside_a_cycle);
    Bytes bytes = serialise(program_);
    const std::optional<Program> again = deserialise(bytes);
    ASSERT_TRUE(again);
    EXPECT_EQ(serialise(*again), bytes);
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        EXPECT_FALSE(deserialise(ByteView(bytes).first(at)));
        bytes[at] ^= 1;
        EXPECT_FALSE(deserialise(bytes));
        bytes[at] ^= 1;
    }
}

}  // namespace
}  // namespace pulo::vm
