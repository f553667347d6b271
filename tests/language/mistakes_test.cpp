// Each file of mistakes/ must give just the messages that its comments start with `// error: ` or `// warning: `.
#include <gmock/gmock.h>

#include "front/compile.hpp"
#include "ir/print.hpp"
#include "language/cases.hpp"

namespace pulo {
namespace {

using testing::HasSubstr;

struct Compilation {
    explicit Compilation(const std::string& source, std::map<std::string, std::string> others = {}) {
        MemoryFiles files(std::move(others));
        compiled = front::compile(sources.add({"game.pulo", "game.pulo", source}), {}, files, sources, diagnostics);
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
          replaced(clean, "-", "–"), replaced(clean, "comment", "coment\xE1rio"), replaced(clean, "() {", "()\n{")}) {
        EXPECT_EQ(Compilation(variant).result(), plain.result()) << variant;
    }
}

TEST(Source, InAnotherEncodingIsNamedAsTheCause) {
    EXPECT_THAT(Compilation(replaced(clean, "á", "\xE1")).result(),
                HasSubstr("game.pulo:7:14: error: this line is not UTF-8"));
    EXPECT_THAT(Compilation(std::string("\xFF\xFEv\0a\0r\0", 8)).result(), HasSubstr("save it as UTF-8"));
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

}  // namespace
}  // namespace pulo
