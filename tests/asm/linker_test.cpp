#include <gmock/gmock.h>

#include <random>

#include "asm/report.hpp"
#include "asm/shortage.hpp"
#include "asm/workbench.hpp"

namespace pulo::assembly {
namespace {

using testing::HasSubstr;

Bytes bytes_of(const std::string& text, Cpu cpu = Cpu::z80) {
    Workbench bench(cpu);
    bench.add("test", text);
    if (bench.link()) return bench.bytes();
    ADD_FAILURE() << bench.messages();
    return {};
}

std::string messages_of(const std::string& text) {
    Workbench bench;
    bench.add("test", text);
    EXPECT_FALSE(bench.link());
    return bench.messages();
}

TEST(Assembler, WorksOutExpressions) {
    EXPECT_EQ(bytes_of("db 1 + 2 * 3, (1 + 2) * 3, -7 / 2, -7 % 2, 1 << 2 | 1, ~0b1_0, 'A', $1F, 3 >= 3, \"a;\" ; no"),
              (Bytes{7, 9, 0xFC, 1, 5, 0xFD, 65, 0x1F, 1, 'a', ';'}));
    EXPECT_EQ(bytes_of("start: db end - start, high(end) + 1, low(end + 1)\r\n\tDW end * 2 & 0xFFFF, $\nend:"),
              (Bytes{7, 0x81, 8, 0x0E, 0x00, 0x05, 0x80}));
    EXPECT_EQ(bytes_of("ld a, (1 + 2) * 3\nld a, (1 + 2)"), (Bytes{0x3E, 9, 0x3A, 3, 0}));
    EXPECT_EQ(bytes_of("db 1\nalign 4\nds 2, 9\nds 1"), (Bytes{1, 0, 0, 0, 9, 9, 0}));
}

TEST(Assembler, RepeatsAndChooses) {
    EXPECT_EQ(bytes_of("size equ 3\nrept size, n\nif n == 1\nrept 2\ndb 9\nendr\nelse\ndb n\nendif\nendr"),
              (Bytes{0, 9, 9, 2}));
    EXPECT_EQ(bytes_of("skip:\nrept 2\njr skip\njr out\nskip:\nendr\nout:"),
              (Bytes{0x18, 2, 0x18, 4, 0x18, 2, 0x18, 0}));
}

TEST(Assembler, SharesOnlyExportedLabels) {
    Workbench bench;
    bench.add("one", "again: jp shared\njr again");
    bench.add("two", "again: nop\nshared:: jr again");
    ASSERT_TRUE(bench.link()) << bench.messages();
    EXPECT_EQ(bench.bytes(), (Bytes{0xC3, 6, 0x80, 0x18, 0xFB, 0, 0x18, 0xFD}));
    EXPECT_EQ(symbol_file(*bench.linked), "00:8006 shared\n");
    EXPECT_THAT(listing(*bench.linked, bench.sources), HasSubstr("; one.s:2: jr again\n8003  18 FB"));
}

TEST(Assembler, ReportsEveryMistakeOnItsLine) {
    const std::string messages = messages_of("nop\n  pusj bc\nld a, 12z\nx:\nx:\nld a, (1\nif 1\n");
    EXPECT_THAT(messages, HasSubstr("test.s:2:3: error: there is no instruction 'pusj'; did you mean 'push'?"));
    EXPECT_THAT(messages, HasSubstr("test.s:3:1: error: '12z' is not a number"));
    EXPECT_THAT(messages, HasSubstr("test.s:5:1: error: 'x' is defined twice"));
    EXPECT_THAT(messages, HasSubstr("test.s:6:1: error: a ')' is missing"));
    EXPECT_THAT(messages, HasSubstr("test.s:7:1: error: this 'if' has no 'endif'"));
    EXPECT_THAT(messages_of("nop\ncall nowhere"), HasSubstr("test.s:2:1: error: 'nowhere' is not defined"));
    EXPECT_THAT(messages_of("x equ y\ny equ x\ndb x"), HasSubstr("is not defined"));
    EXPECT_THAT(messages_of("ld a, 256"), HasSubstr("256 does not fit"));
    EXPECT_THAT(messages_of("jr far\nds 128\nfar:"), HasSubstr("too far"));
}

TEST(Assembler, RefusesTextsThatWouldGrowWithoutBound) {
    EXPECT_THAT(messages_of("rept 60000\nrept 60000\nendr\nendr"), HasSubstr("repeats more than"));
    EXPECT_THAT(messages_of("rept 60000\nds 60000\nendr"), HasSubstr("test.s:2:1: error: this function is larger"));
    EXPECT_THAT(messages_of("rept 60000\nnop\nalign 65536\nendr"), HasSubstr("this function is larger"));
    std::string sum = "here: dw here";
    std::string labels;
    for (int n = 0; n < 50'000; ++n) {
        sum += " + here";
        labels += fmt::format("l{}: ", n);
    }
    EXPECT_THAT(messages_of(sum), HasSubstr("this expression is too long"));
    EXPECT_EQ(bytes_of(labels + "nop"), Bytes{0});
}

TEST(Linker, LengthensOnlyWhatDoesNotReach) {
    EXPECT_EQ(bytes_of("jump z, far\nds 127\nfar:").size(), 129);
    EXPECT_EQ(bytes_of("jump z, far\nds 128\nfar:").size(), 131);
    EXPECT_EQ(bytes_of("jump one\njump two\nds 125\none: ds 3\ntwo:").size(), 134);
    EXPECT_EQ(bytes_of("back: jump m, back"), (Bytes{0xFA, 0, 0x80}));
    EXPECT_EQ(bytes_of("back: loop back"), (Bytes{0x10, 0xFE}));
    const Bytes far = bytes_of("back: ds 127\nloop back");
    EXPECT_EQ(Bytes(far.begin() + 127, far.end()), (Bytes{0x05, 0xC2, 0, 0x80}));
    EXPECT_EQ(bytes_of("ld a, (0xFF80)\nld (test), a\nldh a, (0x44)", Cpu::sm83),
              (Bytes{0xF0, 0x80, 0xEA, 0, 0x80, 0xF0, 0x44}));
}

TEST(Linker, MeetsEveryConstraintAndWastesLittle) {
    for (unsigned seed = 0; seed < 10; ++seed) {
        std::mt19937 random(seed);
        Workbench bench;
        int total = 0;
        for (int n = 0; n < 150; ++n) {
            const int size = static_cast<int>(1 + random() % (n % 3 == 0 ? 10 : 100));
            total += size;
            Section& section = bench.add(fmt::format("s{}", n), fmt::format("ds {}, {}", size, n + 1));
            switch (n % 30) {
                case 1: section.alignment = 256; break;
                case 2: section.next_page = true; break;
                case 4: section.page_offset = low_byte(static_cast<int>(random() % 256)); break;
                case 5: section.within_page = true; break;
                case 7: section.follows = true; break;
                case 8: section.address = low_word(0x8000 + n * 20); break;
                default: break;
            }
        }
        ASSERT_TRUE(bench.link()) << bench.messages();
        const Bytes bytes = bench.bytes();
        EXPECT_LT(bytes.size(), total + 10);
        for (std::size_t n = 0; n < bench.program.sections.size(); ++n) {
            const Section& section = bench.program.sections[n];
            const auto [address, size, region] = bench.linked->placed[n];
            const Placed& before = bench.linked->placed[n > 0 ? n - 1 : 0];
            EXPECT_EQ(std::count(bytes.begin(), bytes.end(), n + 1), size);
            EXPECT_EQ(address % section.alignment, 0);
            EXPECT_EQ(address, section.address.value_or(address));
            EXPECT_EQ(address % 256, section.page_offset.value_or(address % 256));
            EXPECT_TRUE(!section.within_page || address % 256 + size <= 256);
            EXPECT_TRUE(!section.next_page || address == before.address + 256);
            EXPECT_TRUE(!section.follows || address == before.address + before.size);
        }
    }
}

TEST(Linker, PutsBlankSectionsLastAndColdOnesInSlowMemory) {
    Workbench bench;
    bench.regions = {{"fast", "memory", 0x8000, 0x8100, {SectionKind::code, SectionKind::variables}},
                     {"slow", "memory", 0x6000, 0x8000, {SectionKind::code}}};
    bench.add("buffer", "ds 20", SectionKind::variables);
    bench.add("menu", "ds 200, 1").heat = Heat::cold;
    bench.add("blit", "ds 100, 1\ndw fast_blank, fast_end");
    ASSERT_TRUE(bench.link()) << bench.messages();
    EXPECT_EQ(bench.address("blit"), 0x8000);
    EXPECT_EQ(bench.address("menu"), 0x6000);
    EXPECT_EQ(bench.address("fast_blank"), bench.address("buffer"));
    EXPECT_EQ(bench.address("fast_end"), 0x8000 + 124);
    EXPECT_THAT(size_report(*bench.linked), HasSubstr("memory: 324 bytes used, 8,124 free\n     324  tests"));
}

TEST(Linker, KeepsVariablesInFastMemoryWhileColdSectionsCanLeave) {
    Workbench bench;
    const std::vector kinds{SectionKind::code, SectionKind::constants, SectionKind::variables};
    bench.regions = {{"fast", "memory", 0x8000, 0x9000, kinds}, {"slow", "memory", 0x6000, 0x8000, kinds}};
    bench.add("menu", "ds 1000, 1").heat = Heat::cold;
    bench.add("tunes", "ds 1000, 1", SectionKind::constants);
    bench.add("game", "ds 1500, 1");
    bench.add("map", "ds 2048", SectionKind::variables).alignment = 256;
    ASSERT_TRUE(bench.link()) << bench.messages();
    for (const char* const name : {"menu", "tunes"}) EXPECT_LT(bench.address(name), 0x8000) << name;
    for (const char* const name : {"game", "map"}) EXPECT_GE(bench.address(name), 0x8000) << name;
}

TEST(Linker, KeepsStartingValuesOutOfMemoryThatIsNotLoaded) {
    Workbench bench;
    bench.regions = {{"fast", "memory", 0x8000, 0x8010, {SectionKind::variables}},
                     {"spare", "memory", 0x5000, 0x6000, {SectionKind::variables}, false},
                     {"slow", "memory", 0x6000, 0x8000, {SectionKind::variables}}};
    bench.add("lives", "ds 100, 3", SectionKind::variables);
    ASSERT_TRUE(bench.link()) << bench.messages();
    EXPECT_EQ(bench.address("lives"), 0x6000);
}

TEST(Linker, SaysHowFarOverAProgramIs) {
    Workbench bench;
    bench.add("caves", "ds 10000").part = "levels";
    bench.add("meadow", "ds 7000").part = "levels";
    bench.add("jump", "ds 384");
    EXPECT_FALSE(bench.link());
    EXPECT_THAT(bench.messages(), HasSubstr("1,000 bytes too big for the memory"));
    EXPECT_THAT(bench.messages(), HasSubstr("levels (17,000 bytes: caves 10,000, meadow 7,000), tests (384 bytes"));
}

TEST(Linker, SaysWhenTheFreeBytesLieInPieces) {
    const auto refusal_of = [](std::initializer_list<int> sizes) {
        Workbench bench;
        bench.regions = {{"one", "memory", 0x8000, 0x8000 + 1000, {SectionKind::code}},
                         {"two", "memory", 0x9000, 0x9000 + 1000, {SectionKind::code}}};
        for (const int size : sizes) bench.add(fmt::format("s{}", size), fmt::format("ds {}", size));
        EXPECT_FALSE(bench.link());
        EXPECT_EQ(bench.linked.error(), Failure::too_big);
        return bench.messages();
    };
    EXPECT_THAT(refusal_of({800, 700, 600}), HasSubstr("about 100 bytes too big"));
    EXPECT_THAT(refusal_of({700, 600, 500}),
                HasSubstr("'s500' needs 500 bytes in one piece, and the largest that is left has 400"));
    EXPECT_THAT(refusal_of({1200}), HasSubstr("'s1200' needs 1,200 bytes in one piece, and a piece can have 1,000"));
}

TEST(Linker, KnowsWhichKindsShareAMemory) {
    using enum SectionKind;
    const std::vector<Region> regions{{"rom", "cartridge", 0, 100, {code, constants}},
                                      {"ram", "memory", 200, 250, {variables}}};
    EXPECT_TRUE(could_hold(regions, {60, 40, 50, 0}));
    EXPECT_FALSE(could_hold(regions, {60, 41, 0, 0}));
    EXPECT_FALSE(could_hold(regions, {0, 0, 51, 0}));
}

TEST(Linker, RefusesFixedSectionsThatOverlap) {
    Workbench bench;
    bench.add("one", "ds 9, 1").address = 0x40;
    bench.add("two", "ret").address = 0x48;
    EXPECT_FALSE(bench.link());
    EXPECT_THAT(bench.messages(), HasSubstr("'two' overlaps 'one' at 0x0048"));
}

}  // namespace
}  // namespace pulo::assembly
