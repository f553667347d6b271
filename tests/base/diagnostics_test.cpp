#include "base/diagnostics.hpp"

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace pulo {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Diagnostics, ShowTheLineAndCountColumnsInCharacters) {
    Sources sources;
    const FileId file = sources.add({.name = "a.pulo", .text = "one\r\né two\r\n"});
    EXPECT_EQ(render({Severity::error, {file, 8, 11}, "odd"}, sources), "a.pulo:2:3: error: odd\n    é two\n      ^\n");
}

TEST(Diagnostics, ClipLongLinesAndHideControlCodes) {
    Sources sources;
    const FileId file = sources.add({.name = "a", .text = std::string(5000, 'x') + "\x1b[2J" + std::string(5000, 'x')});
    const std::string text = render({Severity::error, {file, 5000, 5001}, "\x1b"}, sources);
    EXPECT_LT(text.size(), 250);
    EXPECT_THAT(text, Not(HasSubstr("\x1b")));
}

TEST(Diagnostics, NeverLoseAnErrorBehindWarnings) {
    Diagnostics diagnostics;
    for (int n = 0; n < 500; ++n) diagnostics.warning({}, "warning {}", n);
    diagnostics.error({}, "the cause");
    const std::string text = diagnostics.render({});
    EXPECT_THAT(text, HasSubstr("the cause"));
    EXPECT_EQ(std::count(text.begin(), text.end(), '\n'), 21);
}

TEST(Diagnostics, FollowWrittenTextBackToItsOrigin) {
    Sources sources;
    const FileId script = sources.add({.name = "a.agd", .text = "one\ntwo\n"});
    const FileId written = sources.add({.name = "game.pulo", .text = "2\n", .origins = {{script, 4, 7}}});
    EXPECT_THAT(render({Severity::warning, {written, 0, 1}, "odd"}, sources), HasSubstr("a.agd:2:1: warning"));
}

TEST(Text, SuggestsOnlyCloseWords) {
    const std::vector<std::string> words{"score", "lives", "Way", "wall"};
    EXPECT_EQ(did_you_mean("wal", words), "; did you mean 'wall'?");
    EXPECT_EQ(did_you_mean("scroe", words), "; did you mean 'score'?");
    EXPECT_EQ(did_you_mean("LIVES", words), "; did you mean 'lives'?");
    EXPECT_EQ(did_you_mean("speed", words), "");
}

TEST(Files, ResolvePathsFromTheFileThatNamesThem) {
    EXPECT_EQ(resolve_path("maps/one.tmx", "..\\art/./cat.png"), "art/cat.png");
    EXPECT_EQ(extension_of("art/CAT.PNG"), ".png");
}

}  // namespace
}  // namespace pulo
