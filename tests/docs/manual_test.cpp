// Keeps the manual true: every sample is run, and every link leads somewhere. docs/developing.md lists the kinds of
// block.
#include <gmock/gmock.h>

#include "assets/png.hpp"
#include "docs/page.hpp"
#include "pulo/pulo.hpp"
#include "support/process.hpp"
#include "support/programs.hpp"

namespace pulo::docs {
namespace {

namespace fs = std::filesystem;

constexpr int ticks_played = 60;
constexpr int ticks_between_jumps = 8;
constexpr std::string_view empty_main = "\nfunction main() {}\n";

// A window would stay open, so `play` is closed after a moment.
constexpr std::string_view shell_setting = R"(
    export SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy
    pulo() { if [ "$1" = play ]; then timeout --preserve-status 2 build/pulo "$@"; else build/pulo "$@"; fi; }
)";

void add_files(Source& source, const fs::path& folder) {
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (!entry.is_regular_file()) continue;
        source.files[entry.path().lexically_relative(folder)] = support::read_file(entry.path());
    }
}

/// A tutorial's steps stand beside the files of its example, and other samples beside the walker's and those in
/// tests/docs/files. Any other picture is a strip of eight frames.
Source game_of(const Page& page, const std::string& code) {
    Source source{"game.pulo"};
    const fs::path example = "examples" / page.path.stem();
    add_files(source, fs::exists(example) ? example : "examples/walker");
    add_files(source, "tests/docs/files");
    assets::Image strip(8 * 16, 16);
    strip.pixels[1] = {200, 0, 0, 255};
    for (const std::string& text : between(code, "\"", "\"")) {
        if (text.ends_with(".png")) source.files.try_emplace(text, assets::write_png(strip));
    }
    const bool can_start =
        ("\n" + code).find("\nuse ") != std::string::npos || code.find("function main") != std::string::npos;
    source.files["game.pulo"] = can_start ? code : code + std::string(empty_main);
    return source;
}

void expect_to_play(const Page& page, const std::string& code) {
    const Outcome<Game> game = Game::compile(game_of(page, code));
    EXPECT_EQ(game.messages, "") << code;
    if (!game) return;
    Play play(*game);
    for (int tick = 0; tick < ticks_played; ++tick) {
        play.step(key::right | (tick % ticks_between_jumps == 0 ? key::jump : 0));
    }
    EXPECT_EQ(play.fault(), "") << code;
}

void expect_to_build(const std::string& driver) {
    for (const Target target : {Target::zx, Target::gb}) {
        EXPECT_EQ(support::build_program(driver + std::string(empty_main), target).error, "") << driver;
    }
}

void expect_to_succeed(const std::string& script, const std::string& folder) {
    const support::Scratch home;
    const support::Finished shell = support::run_to_end(
        {.words = {"bash", "-exc", script},
         .folder = folder,
         .environment = {{"HOME", home.folder()}, {"XDG_DATA_HOME", ""}, {"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}}});
    EXPECT_EQ(shell.status, 0) << shell.output << shell.errors;
}

class Manual : public testing::TestWithParam<fs::path> {
protected:
    const Page page{GetParam()};
};

TEST_P(Manual, HasNoSampleThatNothingRuns) {
    std::set<std::string> kinds = {"pulo", "pulo more", "pulo driver", "sh", "sh slow", "text"};
    if (page.path.stem() == "libpulo") kinds.insert({"cpp", "cmake"});  // tests/package builds these
    for (const Block& block : page.blocks) EXPECT_THAT(kinds, testing::Contains(block.kind)) << block.code;
}

TEST_P(Manual, HasGamesThatRun) {
    std::string game;
    for (const auto& [kind, code] : page.blocks) {
        if (kind == "pulo") expect_to_play(page, game = code);
        if (kind == "pulo more") expect_to_play(page, game += code);
        if (kind == "pulo driver") expect_to_build(code);
    }
}

/// A tutorial has its reader replace an example with each step in turn, while it plays.
TEST(Tutorials, CanBeFollowedWithTheWindowOpen) {
    for (const std::string& name : template_names()) {
        const Page page("docs/tutorials/" + name + ".md");
        Play play(Game::compile({"examples/" + name}).value.value());
        for (const auto& [kind, code] : page.blocks) {
            if (kind != "pulo") continue;
            play = play.continued_in(Game::compile(game_of(page, code)).value.value());
            for (int tick = 0; tick < ticks_between_jumps; ++tick) play.step(key::right);
            EXPECT_EQ(play.read("mode")->text, "playing") << code;
            EXPECT_NE(play.read("Hero.x")->text, "-") << code;
        }
    }
}

TEST_P(Manual, HasCommandsThatWork) {
    const support::Scratch scratch;
    fs::copy("examples", scratch.path("examples"), fs::copy_options::recursive);
    fs::create_directory_symlink(PULO_PROGRAM_FOLDER, scratch.path("build"));
    expect_to_succeed(std::string(shell_setting) + page.joined("sh"), scratch.folder());
}

TEST_P(Manual, DISABLED_HasSlowCommandsThatWork) { expect_to_succeed(page.joined("sh slow"), ""); }

TEST_P(Manual, HasLinksThatLeadSomewhere) {
    for (const std::string& link : between(page.prose, "](", ")")) {
        if (link.starts_with("http")) continue;
        const std::size_t hash = link.find('#');
        const fs::path file = hash == 0 ? page.path : page.path.parent_path() / link.substr(0, hash);
        EXPECT_TRUE(fs::exists(file)) << link;
        if (hash != std::string::npos) {
            EXPECT_THAT(Page(file).anchors, testing::Contains(link.substr(hash + 1))) << link;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual, testing::ValuesIn(all_pages()),
                         [](const auto& page) { return page.param.stem().string(); });

}  // namespace
}  // namespace pulo::docs
