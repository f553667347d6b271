// Runs each file of programs/ on the VM and on both CPUs. A program calls `show`, and its comments of the form
// `// shows 1 2 3` list all that it must show, in order.
#include <gtest/gtest.h>

#include <sstream>

#include "language/cases.hpp"
#include "support/programs.hpp"

namespace pulo {
namespace {

// `hidden(n)` is n, in a way that no optimiser can see through.
constexpr std::string_view prelude = R"(
var shown: int[200]
var shown_count: u8
var blank: u8[1]
export function show(value: int) {
    shown[shown_count] = value
    shown_count += 1
}
function show_truth(value: bool) { show(int(value)) }
function hidden(n: int) -> int { return n + peek(address(blank)) }
)";

class Programs : public testing::TestWithParam<Case> {};

TEST_P(Programs, ShowWhatTheirCommentsSay) {
    std::vector<std::pair<int, int>> expected;  // line and value
    for (const auto& [line, text] : GetParam().comments("// shows ")) {
        std::istringstream numbers(text);
        for (int number = 0; numbers >> number;) expected.emplace_back(line, number);
    }
    ASSERT_FALSE(expected.empty());
    for (const support::Runner runner : support::every_runner) {
        SCOPED_TRACE(support::name_of(runner));
        support::Outcome outcome = support::run_program(GetParam().source + std::string(prelude), runner);
        ASSERT_EQ(outcome.error, "");
        EXPECT_EQ(outcome.values["shown_count"].at(0), expected.size());
        for (std::size_t n = 0; n < expected.size(); ++n) {
            const auto shown = static_cast<std::int16_t>(outcome.values["shown"].at(n));
            ASSERT_EQ(shown, expected[n].second) << "at line " << expected[n].first;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Language, Programs, testing::ValuesIn(cases_in("programs")), name_of_case);

}  // namespace
}  // namespace pulo
