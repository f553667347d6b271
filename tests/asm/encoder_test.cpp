// Every opcode goes through someone else's disassembler and back through our assembler.
#include <gmock/gmock.h>
#include <mgba/internal/sm83/decoder.h>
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
    std::string spelling = lower_case(text);
    replace_all(spelling, "#", "0x");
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
            EXPECT_EQ(decode_z80(bytes).text, again.text) << to_text(ours, bench.program);
        }
    }
    EXPECT_GT(checked.size(), 780);
}

/// In our spelling, and cuts `bytes` to the instruction's length.
std::string decode_sm83(Bytes& bytes) {
    SM83InstructionInfo info{};
    std::size_t length = 0;
    for (std::size_t more = 1; more > 0;) more = SM83Decode(bytes[length++], &info);
    bytes.resize(length);
    char text[80] = "";
    SM83Disassemble(&info, static_cast<std::uint16_t>(0x8000 + length), text, sizeof text);
    std::string spelling = lower_case(text);
    replace_all(spelling, "[", "(");
    replace_all(spelling, "]", ")");
    return spelling;
}

TEST(Encoder, AgreesWithMgbaOnEveryInstruction) {
    int checked = 0;
    for (int opcode = 0; opcode < 512; ++opcode) {
        Bytes bytes = opcode < 256 ? Bytes{low_byte(opcode), 0x12, 0x34} : Bytes{0xCB, low_byte(opcode)};
        const std::string text = decode_sm83(bytes);
        if (text.starts_with("ill")) continue;
        Workbench bench(Cpu::sm83);
        bench.add("test", text);
        EXPECT_TRUE(bench.link()) << opcode << bench.messages();
        if (bench.linked) {
            EXPECT_EQ(bench.bytes(), bytes) << text;
        }
        ++checked;
    }
    EXPECT_GT(checked, 490);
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
