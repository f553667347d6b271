// Keeps the manual true. Each ```pulo block must compile and run, each ```sh block must succeed, and links must lead
// somewhere. Blocks with a further word after the language, such as ```pulo fragment, are not whole, and are skipped.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "assets/png.hpp"
#include "pulo/pulo.hpp"

namespace pulo {
namespace {

namespace fs = std::filesystem;

constexpr int ticks_played = 60;

std::string contents_of(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

std::vector<fs::path> pages() {
    std::vector<fs::path> found{"README.md"};
    for (const auto& entry : fs::recursive_directory_iterator("docs")) {
        if (entry.path().extension() == ".md") found.push_back(entry.path());
    }
    std::sort(found.begin(), found.end());
    return found;
}

/// Every stretch of the text between two markers.
std::vector<std::string> between(const std::string& text, const std::string& open, const std::string& close) {
    std::vector<std::string> found;
    for (std::size_t at = 0; (at = text.find(open, at)) != std::string::npos;) {
        const std::size_t end = text.find(close, at += open.size());
        found.push_back(text.substr(at, end - at));
        if (end == std::string::npos) break;
        at = end + close.size();
    }
    return found;
}

/// A tutorial's steps stand beside the files of its example. Any other picture is a plain square.
Source game_of(const fs::path& page, const std::string& code) {
    Source source{"game.pulo"};
    const fs::path example = "examples" / page.stem();
    for (const auto& entry : fs::recursive_directory_iterator(fs::exists(example) ? example : "examples/walker")) {
        if (entry.is_regular_file()) source.files[entry.path().filename().string()] = contents_of(entry.path());
    }
    assets::Image square(16, 16);
    square.pixels[1] = {200, 0, 0, 255};
    for (const std::string& text : between(code, "\"", "\"")) {
        if (text.ends_with(".png")) source.files.try_emplace(text, assets::write_png(square));
    }
    const bool can_start = code.starts_with("use ") || code.find("\nuse ") != std::string::npos ||
                           code.find("function main") != std::string::npos;
    source.files["game.pulo"] = can_start ? code : code + "\nfunction main() {}";
    return source;
}

class Manual : public testing::TestWithParam<fs::path> {
protected:
    std::string text = contents_of(GetParam());
};

TEST_P(Manual, HasGamesThatRun) {
    for (const std::string& code : between(text, "```pulo\n", "```")) {
        const Outcome<Game> game = Game::compile(game_of(GetParam(), code));
        EXPECT_EQ(game.messages, "") << code;
        if (!game) continue;
        Play play(*game);
        for (int tick = 0; tick < ticks_played; ++tick) play.step(key::right | (tick % 8 == 0 ? key::jump : 0));
        EXPECT_EQ(play.fault(), "") << code;
    }
}

TEST_P(Manual, HasCommandsThatWork) {
    std::string script;
    for (const std::string& block : between(text, "```sh\n", "```")) script += block;
    if (script.empty()) return;
    std::string folder = (fs::temp_directory_path() / "pulo-docs-XXXXXX").string();
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    fs::copy("examples", folder + "/examples", fs::copy_options::recursive);
    fs::create_directory_symlink(PULO_PROGRAM_FOLDER, folder + "/build");
    // A window would stay open, so `play` is closed after a moment.
    std::ofstream(folder + "/script.sh") << R"(cd "${0%/*}"
        export SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy XDG_DATA_HOME=$PWD/data
        pulo() { if [ "$1" = play ]; then timeout --preserve-status 2 build/pulo "$@"; else build/pulo "$@"; fi; }
        )" << script;
    const int status = std::system(fmt::format("bash -ex '{0}/script.sh' >'{0}/log' 2>&1", folder).c_str());
    EXPECT_EQ(status, 0) << contents_of(folder + "/log");
    fs::remove_all(folder);
}

TEST_P(Manual, HasLinksThatLeadSomewhere) {
    for (const std::string& code : between(text, "```", "```")) text.erase(text.find(code), code.size());
    for (const std::string& link : between(text, "](", ")")) {
        const std::string file = link.substr(0, link.find('#'));
        EXPECT_TRUE(link.starts_with("http") || fs::exists(GetParam().parent_path() / file)) << link;
    }
}

INSTANTIATE_TEST_SUITE_P(Pages, Manual, testing::ValuesIn(pages()),
                         [](const auto& page) { return page.param.stem().string(); });

}  // namespace
}  // namespace pulo
