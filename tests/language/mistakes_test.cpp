// Each file of mistakes/ must give just the messages that its comments start with `// error: ` or `// warning: `.
#include <gmock/gmock.h>

#include "front/compile.hpp"
#include "ir/print.hpp"
#include "language/cases.hpp"

namespace pulo {
namespace {

using testing::HasSubstr;

struct Compilation {
    explicit Compilation(const std::string& source, std::map<std::string, std::string> others = {},
                         const front::Options& options = {}) {
        MemoryFiles files(std::move(others));
        compiled =
            front::compile(sources.add({"game.pulo", "game.pulo", source}), options, files, sources, diagnostics);
    }
    std::string result() const { return compiled ? ir::print(compiled->module) : diagnostics.render(sources); }

    Sources sources;
    Diagnostics diagnostics;
    std::optional<front::Compiled> compiled;
};

class Mistakes : public testing::TestWithParam<Case> {};

TEST_P(Mistakes, AreAllReportedInOneRun) {
    const Compilation run(GetParam().source);
    std::vector<std::string> messages;
    for (const Diagnostic& one : run.diagnostics.all()) {
        const char* severity = one.severity == Severity::error ? "error" : "warning";
        messages.push_back(fmt::format("{} {}: {}", run.sources.locate(one.span).line, severity, one.message));
    }
    std::vector<testing::Matcher<std::string>> expected;
    for (const std::string severity : {"error", "warning"}) {
        for (const auto& [line, text] : GetParam().comments("// " + severity + ": ")) {
            expected.push_back(testing::StartsWith(fmt::format("{} {}: {}", line, severity, text)));
        }
    }
    EXPECT_THAT(messages, testing::UnorderedElementsAreArray(expected));
    EXPECT_FALSE(run.compiled);
}

INSTANTIATE_TEST_SUITE_P(Language, Mistakes, testing::ValuesIn(cases_in("mistakes")), name_of_case);

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

std::string repeated(const std::string& text, int times) {
    return replaced(std::string(static_cast<std::size_t>(times), '@'), "@", text);
}

const std::string clean = R"(var ação = 0
const rows = """
    ab
     c
    """
function main() {
    for c in "Olá" { ação += c - 1 }  // a comment
    for c in rows { ação += max(c, 2) }
}
)";

TEST(Source, MeansTheSameHoweverItWasSavedOrPasted) {
    const Compilation plain(clean);
    ASSERT_TRUE(plain.compiled) << plain.result();
    for (const std::string& variant :
         {"\xEF\xBB\xBF" + clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"),
          replaced(clean, "    ", "\t"), clean.substr(0, clean.size() - 1), replaced(clean, " ", "\u00A0"),
          replaced(clean, "\"Olá\"", "“Olá”"), replaced(replaced(clean, "(", "（"), ",", "，"),
          replaced(clean, "-", "–"), replaced(replaced(clean, "á", "a\u0301"), "ção +", "c\u0327a\u0303o +"),
          replaced(clean, "comment", "coment\xE1rio"), replaced(clean, "() {", "()\n{")}) {
        EXPECT_EQ(Compilation(variant).result(), plain.result()) << variant;
    }
}

TEST(Source, InAnotherEncodingIsNamedAsTheCause) {
    EXPECT_THAT(Compilation(replaced(clean, "á", "\xE1")).result(),
                HasSubstr("game.pulo:7:14: error: this line is not UTF-8"));
    EXPECT_THAT(Compilation(std::string("\xFF\xFEv\0a\0r\0", 8)).result(), HasSubstr("save it as UTF-8"));
}

TEST(Source, AsRichTextIsNamedAsTheCause) {
    EXPECT_THAT(Compilation("{\\rtf1\\ansi var a = 1}").result(), HasSubstr("save it as plain text"));
}

TEST(Source, KeepsTheBraceAfterAnUnclosedText) {
    EXPECT_EQ(Compilation("function main() { var name = \"Bat }\n").diagnostics.all().size(), 1U);
}

TEST(Source, CountsLinesThatEndInAReturnAlone) {
    EXPECT_THAT(Compilation("var a = 1\r\rvar b = c\r").result(), HasSubstr("game.pulo:3:9: error"));
}

TEST(Names, ThatHideTheEnginesAreWarnedOf) {
    const front::Packer engine = [](const front::Catalogue&) { return front::Packed{"function main() {}"}; };
    const Compilation run("var kind = 0\nactor Hero { function f() { kind += 1 } }\nfunction main() {}", {},
                          {.packer = engine});
    const std::string messages = run.diagnostics.render(run.sources);
    EXPECT_THAT(messages, HasSubstr("game.pulo:1:5: warning: this hides the 'kind' that an Actor has"));
    EXPECT_THAT(messages, HasSubstr("game.pulo:3:10: warning: the engine starts this game"));
}

TEST(Packers, AreNotHeardOnAMemberThatCouldNotBeRead) {
    for (const std::string line : {"size 1", "size 1 2"}) {
        Sources sources;
        Diagnostics diagnostics;
        MemoryFiles files;
        const front::Packer packer = [&](const front::Catalogue&) {
            diagnostics.error({}, "from the packer");
            return front::Packed{};
        };
        const std::string text = "family tile { setting size = 0 }\ntile wall { " + line + " }\nfunction main() {}";
        front::compile(sources.add({"game.pulo", "game.pulo", text}), {.packer = packer}, files, sources, diagnostics);
        ASSERT_EQ(diagnostics.all().size(), 1U);
        EXPECT_THAT(diagnostics.all()[0].message, HasSubstr(line == "size 1" ? "from the packer" : "put a comma"));
    }
}

TEST(Packers, MayAskForMembersThatTheSourceNeverMentions) {
    std::vector<std::size_t> tiles;
    const front::Packer packer = [&](const front::Catalogue& catalogue) {
        tiles.push_back(catalogue.families.at("tile").size());
        EXPECT_EQ(catalogue.spare.contains("ladder"), tiles.size() == 1);
        return front::Packed{.wanted = {"ladder"}};
    };
    const Compilation run("use tiles", {}, {.packer = packer});
    ASSERT_EQ(tiles.size(), 2U);
    EXPECT_EQ(tiles[1], tiles[0] + 1);
}

TEST(Source, MaySpanFilesThatUseEachOther) {
    const Compilation run("use \"parts/a.pulo\"\nprivate const k = 1\nfunction main() { n = k }",
                          {{"parts/a.pulo", "use \"../game.pulo\"\nprivate const k = 2\nvar n = k"}});
    EXPECT_TRUE(run.compiled) << run.result();
    EXPECT_THAT(Compilation("use \"enemys.pulo\"", {{"enemies.pulo", ""}}).result(),
                HasSubstr("did you mean 'enemies.pulo'?"));
}

TEST(Limits, AreReportedRatherThanMet) {
    EXPECT_THAT(Compilation("const a = " + repeated("(", 100000) + "1").result(), HasSubstr("nested more than 256"));
    EXPECT_THAT(Compilation("const a = 1" + repeated(" + 1", 100000)).result(), HasSubstr("nested more than 256"));
    EXPECT_THAT(Compilation("function main() {" + repeated("loop {\n", 10000)).result(), HasSubstr("error"));
    EXPECT_THAT(Compilation(repeated(" ", 5'000'000)).result(), HasSubstr("larger than 4 MB"));
    std::string chain = "const c0 = 1\n";
    std::string doubling = "var n = 0\nalias a0 = n\n";
    for (int n = 1; n < 5000; ++n) chain.insert(0, fmt::format("const c{} = c{}\n", n, n - 1));
    for (int n = 1; n < 60; ++n) doubling += fmt::format("alias a{0} = a{1} + a{1}\n", n, n - 1);
    EXPECT_THAT(Compilation(chain).result(), HasSubstr("a chain of more than"));
    EXPECT_THAT(Compilation(doubling).result(), HasSubstr("too large"));
}

/// Lines made from a pattern in which {0} counts from 1, and {1} is one less.
std::string numbered(const std::string& pattern, int count) {
    std::string lines;
    for (int n = 1; n <= count; ++n) lines += fmt::format(fmt::runtime(pattern), n, n - 1) + "\n";
    return lines;
}

TEST(Limits, CountTheWordsOfAllFilesTogether) {
    const std::string half = repeated("const t = [" + repeated("1,", 1000) + "]\n", 251);
    const Compilation run("use \"a.pulo\"\n" + half, {{"a.pulo", half}});
    EXPECT_THAT(run.result(), HasSubstr("the game has more than 1000000 words and symbols"));
}

TEST(Limits, GiveOneMessageEach) {
    const std::string wide = "record Wide {\n" + numbered("f{}", 250) + "}\nvar a: Wide\nvar b: Wide\nvar n = 0\n";
    const auto in_main = [&](const std::string& body) { return wide + "function main() {\n" + body + "}"; };
    const std::pair<std::string, std::string> cases[] = {
        {repeated("a\n", 200'001), "200000 lines"},
        {"const t = [" + repeated("1,", 500'000) + "]", "words and symbols"},
        {"actor A0 {}\n" + numbered("actor A{} is A{} {{}}", 5000), "at most 255 kinds of actor"},
        {"record R0 { a }\n" + numbered("record R{} {{ a: R{} }}", 5000), "at most 32 deep"},
        {"function f() {\n" + numbered("var v{} = 0", 1001) + "}", "more than 1000 variables"},
        {"function f(" + numbered("p{},", 33) + ") {}", "at most 32 parameters"},
        {"const t = [n for n in 0 until 20000]\n" + numbered("var a{} = t", 5000), "too large"},
        {"const t = \"" + repeated("a", 1'000'000) + "\"\nconst u = [t for n in 0 until 16000]", "too large"},
        {"var " + repeated("a", 201) + " = 0", "at most 200 bytes"},
        {numbered("family f{} {{}}", 256), "at most 255 families"},
        {"record P { x, y }\nsetting spots: P[]\n" + repeated("spots 1, 2\n", 33'000), "at most 65535 bytes"},
        {in_main(repeated("if n { n = 0 }\n", 10'001)), "more than 10000 tests and loops"},
        {in_main(numbered("var v{} = a", 20)), "more than 4000 numbers"},
        {in_main(repeated("a = b\n", 2100)), "more than 1000000 operations"},
        {in_main("") + numbered("\nvar row{}: u8[65535]", 16), "or 1000000 bytes"},
        {in_main("") + numbered("\nvar copy{}: Wide", 200), "more than 50000 variables"},
    };
    for (const auto& [source, message] : cases) {
        const Compilation run(source);
        ASSERT_EQ(run.diagnostics.all().size(), 1U) << message;
        EXPECT_THAT(run.diagnostics.all()[0].message, HasSubstr(message));
    }
}

}  // namespace
}  // namespace pulo
