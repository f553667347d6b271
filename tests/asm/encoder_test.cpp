// Checks every opcode against libz80ex's disassembler, or mGBA's CPU.
#include <gmock/gmock.h>
#include <mgba/internal/sm83/sm83.h>
#include <z80ex/z80ex_dasm.h>

#include "asm/instruction_set.hpp"
#include "asm/workbench.hpp"
#include "base/text.hpp"

namespace pulo::assembly {
namespace {

struct Decoded {
    std::string text;
    Cost cost;
};

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
}

Decoded decode_z80(Bytes bytes) {
    char text[80];
    Cost cost;
    const auto read = [](Z80EX_WORD address, void* data) { return (*static_cast<Bytes*>(data))[address - 0x8000]; };
    bytes.resize(8);
    cost.bytes = z80ex_dasm(text, sizeof text, 0, &cost.cycles, &cost.cycles_taken, read, 0x8000, &bytes);
    if (cost.cycles_taken == 0) cost.cycles_taken = cost.cycles;
    if ((bytes[0] == 0xDD || bytes[0] == 0xFD) && bytes[1] == 0xCB) --cost.bytes;  // it counts the displacement twice
    std::string spelling = lower_case(text);
    replace_all(spelling, "#", "0x");
    if (spelling.starts_with("ld_")) spelling = fmt::format("ld {},{}", spelling[3], spelling[5]);
    return {spelling, cost};
}

bool is_undocumented(const std::string& text) {
    const bool also_loads = text.starts_with("ld ") && text.find(' ', 3) != std::string::npos;
    return also_loads || text.starts_with("sll") || text.starts_with("nop*") || text.starts_with("in_f") ||
           text == "out (c),0" || text.starts_with("db") || text.starts_with("shift");
}

TEST(Encoder, AgreesWithZ80exOnEveryInstruction) {
    const std::vector<Bytes> prefixes = {{}, {0xCB}, {0xED}, {0xDD}, {0xFD}, {0xDD, 0xCB, 0x12}, {0xFD, 0xCB, 0x12}};
    std::set<std::string> checked;
    for (const Bytes& prefix : prefixes) {
        for (int opcode = 0; opcode < 256; ++opcode) {
            Bytes bytes = prefix;
            bytes.insert(bytes.end(), {low_byte(opcode), 0x12, 0x34});
            const Decoded theirs = decode_z80(bytes);
            if (is_undocumented(theirs.text) || !checked.insert(theirs.text).second) continue;

            Workbench bench;
            const Instruction ours = bench.add("test", theirs.text).code.back();
            ASSERT_TRUE(bench.link()) << bench.messages();
            const Decoded again = decode_z80(bench.bytes());
            EXPECT_EQ(again.text, theirs.text);
            EXPECT_EQ(bench.bytes().size(), again.cost.bytes) << theirs.text;
            EXPECT_EQ(cost_of(Cpu::z80, ours), again.cost) << theirs.text << again.cost.cycles;
        }
    }
    EXPECT_GT(checked.size(), 780);
}

/// The clocks that mGBA's CPU takes over the first instruction.
int time_sm83(Bytes bytes, std::uint8_t flags) {
    bytes.resize(4);
    SM83Core cpu{};
    cpu.memory.activeRegion = bytes.data();
    cpu.memory.cpuLoad8 = [](SM83Core* core, std::uint16_t address) { return core->memory.activeRegion[address % 4]; };
    cpu.memory.load8 = cpu.memory.cpuLoad8;
    cpu.memory.store8 = [](SM83Core*, std::uint16_t, std::int8_t) {};
    cpu.memory.setActiveRegion = [](SM83Core*, std::uint16_t) {};
    cpu.irqh.setInterrupts = [](SM83Core*, bool) {};
    cpu.irqh.halt = [](SM83Core*) {};
    cpu.tMultiplier = 1;
    cpu.nextEvent = 1000;
    cpu.executionState = SM83_CORE_FETCH;
    cpu.f.packed = flags;
    do {
        SM83Tick(&cpu);
    } while (cpu.executionState != SM83_CORE_FETCH);
    return cpu.cycles;
}

/// Every mnemonic with every pair of operands that the SM83 accepts, as text.
std::vector<std::string> sm83_instructions() {
    std::vector<Operand> operands = {
        {}, at(number(0x3412)), at(number(0xFF12)), {Operand::Kind::stack, Register::sp, number(0x12)}, number(0x8012)};
    for (int n = 0; n <= 0x38; n += n < 8 ? 1 : 8) operands.emplace_back(number(n));
    for (int n = 0; n < 4; ++n) operands.emplace_back(static_cast<Condition>(n));
    for (const Register name : IdRange<Register>(index(Register::hl_down) + 1)) {
        operands.insert(operands.end(), {name, at(name)});
    }
    const Program program(Cpu::sm83);
    std::vector<std::string> texts;
    for (const Mnemonic mnemonic : IdRange<Mnemonic>(index(Mnemonic::jump))) {
        for (const Operand& first : operands) {
            for (const Operand& second : operands) {
                const Instruction instruction{mnemonic, {first, second}};
                if (cost_of(Cpu::sm83, instruction)) texts.push_back(to_text(instruction, program));
            }
        }
    }
    return texts;
}

TEST(Encoder, GivesTheSm83ItsOpcodesAndMgbasCycles) {
    const std::map<std::string, Bytes> unlike_z80 = {{"ld (0x3412), sp", {0x08, 0x12, 0x34}},
                                                     {"ld (0x3412), a", {0xEA, 0x12, 0x34}},
                                                     {"ld a, (0x3412)", {0xFA, 0x12, 0x34}},
                                                     {"ldh (0xFF12), a", {0xE0, 0x12}},
                                                     {"ldh a, (0xFF12)", {0xF0, 0x12}},
                                                     {"ldh (c), a", {0xE2}},
                                                     {"ldh a, (c)", {0xF2}},
                                                     {"ld (hl+), a", {0x22}},
                                                     {"ld a, (hl+)", {0x2A}},
                                                     {"ld (hl-), a", {0x32}},
                                                     {"ld a, (hl-)", {0x3A}},
                                                     {"add sp, 8", {0xE8, 8}},
                                                     {"ld hl, sp + 18", {0xF8, 18}},
                                                     {"swap b", {0xCB, 0x30}},
                                                     {"swap (hl)", {0xCB, 0x36}},
                                                     {"reti", {0xD9}},
                                                     {"stop", {0x10, 0}}};
    std::set<int> opcodes;
    std::size_t unlike = 0;
    for (const std::string& text : sm83_instructions()) {
        Workbench bench(Cpu::sm83);
        bench.add("test", text);
        if (!bench.link()) continue;  // an operand is out of range
        const Bytes bytes = bench.bytes();
        const Instruction& linked = bench.linked->program.sections[0].code.back();
        opcodes.insert(bytes[0] == 0xCB ? 256 + bytes[1] : bytes[0]);

        Workbench z80;
        z80.add("test", to_text(linked, bench.program));
        if (unlike_z80.contains(text)) {
            EXPECT_EQ(bytes, unlike_z80.at(text)) << text;
            ++unlike;
        } else if (z80.link() && text.find("(0x") == std::string::npos) {
            EXPECT_EQ(bytes, z80.bytes()) << text;
        }
        if (text == "stop" || text == "halt") continue;
        const auto [fewest, most] = std::minmax({time_sm83(bytes, 0), time_sm83(bytes, 0xF0)});
        EXPECT_EQ(cost_of(Cpu::sm83, linked), (Cost{static_cast<int>(bytes.size()), fewest, most})) << text;
    }
    EXPECT_EQ(unlike, unlike_z80.size());
    EXPECT_EQ(opcodes.size(), 500);
}

TEST(Encoder, RefusesWhatTheCpuLacks) {
    for (const char* const text : {"ld ixh, l", "ld ixh, iyl", "ld (ix + 1), ixl", "add ix, hl", "add ix, iy",
                                   "sbc ix, de", "ex de, ix", "rl ixh", "ld (hl), (hl)", "jp (ix + 1)", "jr pe, 0",
                                   "swap a", "ld a, (hl+)", "ld a, (hl + 1)", "push sp", "ld b, (5)"}) {
        Workbench bench;
        bench.add("test", text);
        EXPECT_THAT(bench.messages(), testing::HasSubstr("the Z80 has no instruction")) << text;
    }
    for (const char* const text : {"ex de, hl", "djnz 0", "ld hl, (5)", "jp m, 0", "inc ix", "sbc hl, de", "neg"}) {
        Workbench bench(Cpu::sm83);
        bench.add("test", text);
        EXPECT_THAT(bench.messages(), testing::HasSubstr("the SM83 has no instruction")) << text;
    }
}

}  // namespace
}  // namespace pulo::assembly
