// Plays built pages in a real browser. Only the display's clock is the test's, so that each frame gets known keys.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>

#include "api/compiled_game.hpp"
#include "pulo/pulo.hpp"
#include "runtime/saved.hpp"
#include "runtime/session.hpp"
#include "support/little_games.hpp"
#include "web/browser.hpp"
#include "web/probe.hpp"

namespace pulo {
namespace {

using Json = Browser::Json;

constexpr std::size_t largest_example_page = 150'000;
constexpr std::string_view key_letters = "LRUDABC";
constexpr std::array key_codes = {"ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space", "KeyX", "Enter"};

/// A game on the VM, to hold beside its page.
class Twin {
public:
    explicit Twin(const Source& source)
        : game_(Game::compile(source).value.value()), session_(game_.compiled().program) {
        session_.start();
    }

    /// Runs frames for as long as the replay's keys stay the same, and gives how many.
    int run_while(Keys keys, const Replay& replay) {
        int frames = 0;
        for (; steps() < replay.length() && replay.at(steps()) == keys;) {
            while (session_.advance(keys) == vm::Stop::frame) ++frames;
        }
        return frames;
    }
    void run_frames(int frames) {
        while (frames > 0) frames -= session_.advance(0) == vm::Stop::frame ? 1 : 0;
    }
    std::uint64_t steps() const { return session_.clock().steps; }
    std::uint32_t hash() const {
        Bytes snapshot;
        session_.save(snapshot);
        return runtime::stable_hash(as_text(snapshot));
    }

private:
    Game game_;
    runtime::Session session_;
};

class Web : public testing::Test {
protected:
    Web() { browser.send("Page.addScriptToEvaluateOnNewDocument", {{"source", page_probe}}); }
    void TearDown() override { EXPECT_THAT(browser.exceptions, testing::IsEmpty()); }

    std::filesystem::path write(const std::string& name, const std::string& text) {
        std::ofstream(browser.folder() / name, std::ios::binary) << text;
        return browser.folder() / name;
    }

    std::filesystem::path build_page(const Source& source) {
        const Outcome<Build> page = build(source, {.platform = Platform::web});
        EXPECT_TRUE(page) << page.messages;
        return write("game.html", page.value.value().file);
    }

    void open(const std::filesystem::path& page) {
        browser.open(page);
        browser.evaluate("probe.ready.then(() => probe.show(1))");  // the first frame only starts the clock
    }

    void press(Keys keys) {
        for (std::size_t bit = 0; bit < key_codes.size(); ++bit) {
            if (((keys ^ held) >> bit & 1) == 0) continue;
            browser.send("Input.dispatchKeyEvent",
                         {{"type", (keys >> bit & 1) != 0 ? "keyDown" : "keyUp"}, {"code", key_codes.at(bit)}});
        }
        held = keys;
    }

    void touch(Keys keys) {
        for (std::size_t bit = 0; bit < key_letters.size(); ++bit) {
            if (((keys ^ held) >> bit & 1) == 0) continue;
            Json finger = browser.evaluate(
                fmt::format("{{ const box = document.querySelector('[data-keys={}]').getBoundingClientRect();"
                            "({{ id: {}, x: box.x + box.width / 2, y: box.y + box.height / 2 }}) }}",
                            key_letters[bit], bit));
            browser.send("Input.dispatchTouchEvent",
                         {{"type", (keys >> bit & 1) != 0 ? "touchStart" : "touchEnd"}, {"touchPoints", {finger}}});
        }
        held = keys;
    }

    void play_demo(const std::string& folder, void (Web::*hold)(Keys)) {
        const std::filesystem::path page = build_page({folder});
        EXPECT_LT(std::filesystem::file_size(page), largest_example_page);
        open(page);
        const Replay demo = Replay::load(folder + "/demo.keys").value.value();
        Twin twin({folder});
        while (twin.steps() < demo.length()) {
            const Keys keys = demo.at(twin.steps());
            (this->*hold)(keys);
            browser.evaluate(fmt::format("probe.show({})", twin.run_while(keys, demo)));
        }
        (this->*hold)(0);
        twin.run_frames(1);
        EXPECT_EQ(browser.evaluate("probe.show(1), probe.hash()"), twin.hash());
        EXPECT_EQ(browser.evaluate("probe.loud"), true);
        EXPECT_THAT(browser.requests, testing::Each(testing::AnyOf(testing::EndsWith("/game.html"), "data:,")));
    }
    void play_by_keyboard(const std::string& folder) { play_demo(folder, &Web::press); }
    void play_by_touch(const std::string& folder) {
        browser.send("Emulation.setDeviceMetricsOverride",
                     {{"width", 390}, {"height", 760}, {"deviceScaleFactor", 1}, {"mobile", true}});
        browser.send("Emulation.setTouchEmulationEnabled", {{"enabled", true}, {"maxTouchPoints", 8}});
        play_demo(folder, &Web::touch);
    }

    Browser browser;
    Keys held = 0;
};

class Examples : public Web, public testing::WithParamInterface<std::string> {};

TEST_P(Examples, PlayByKeyboardAsOnTheVm) { play_by_keyboard("examples/" + GetParam()); }
TEST_P(Examples, PlayByTouchAsOnTheVm) { play_by_touch("examples/" + GetParam()); }

INSTANTIATE_TEST_SUITE_P(Web, Examples, testing::Values("crates", "walker", "runner"));

const Source counter{"game.pulo", {{"game.pulo", R"(
    saved var presses = 0
    var frames = 0
    function main() {
        loop {
            begin_tick()
            if read_keys() { presses += 1 }
            wait_frame()
            frames += 1
        }
    })"}}};

TEST_F(Web, KeepsItsSpeedOnAFastDisplayAndPausesWhileHidden) {
    open(build_page(counter));
    Twin twin(counter);
    twin.run_frames(120);
    EXPECT_EQ(browser.evaluate("probe.show(120, 120), probe.show(144, 144), probe.hash()"), twin.hash());
    browser.evaluate("probe.now += 60000, document.dispatchEvent(new Event('visibilitychange'))");
    EXPECT_EQ(browser.evaluate("probe.show(1), probe.hash()"), twin.hash());
}

TEST_F(Web, KeepsSavedValuesAndSetsADamagedSaveAside) {
    const std::filesystem::path page = build_page(counter);
    for (int visit = 0; visit < 2; ++visit) {
        open(page);
        press(key::jump);  // shorter than a frame, and still counted
        press(0);
        browser.evaluate("probe.show(5)");
    }
    EXPECT_THAT(browser.evaluate("localStorage['pulo:game']").get<std::string>(), testing::HasSubstr("presses 2\n"));
    for (const char* damage : {"localStorage['pulo:game'] = 'junk'", "", "localStorage['pulo:game'] = 'more'"}) {
        browser.evaluate(damage);
        open(page);
    }
    EXPECT_EQ(browser.evaluate("({ ...localStorage })"),
              (Json{{"damaged-1-pulo:game", "junk"}, {"damaged-2-pulo:game", "more"}}));
}

TEST_F(Web, GivesEachTickAFrameEvenIfItNeverWaits) {
    open(build_page(support::source_of("saved var ticks = 0\nfunction main() { loop {\nbegin_tick()\nticks += 1 } }")));
    EXPECT_THAT(browser.evaluate("probe.show(3), localStorage['pulo:game']").get<std::string>(),
                testing::HasSubstr("ticks 3\n"));
}

TEST_F(Web, ShowsAFaultEvenBeforeTheFirstTick) {
    open(build_page(support::source_of(support::meadow + "on start { counts[score + 3] = 1 }")));
    EXPECT_THAT(browser.evaluate("probe.show(2), document.querySelector('#notice').textContent").get<std::string>(),
                testing::StartsWith("The game has stopped"));
}

TEST_F(Web, TypesTheLetterOnTheKeyIntoAnMpagdGame) {
    const std::filesystem::path page = build_page(support::source_of(support::waiting_room, "room.agd"));
    const auto after_typing = [&](const char* code, const char* letter) {
        open(page);
        for (const char* type : {"keyDown", "keyUp", "keyDown"}) {
            browser.evaluate("probe.show(20)");
            browser.send("Input.dispatchKeyEvent", {{"type", type}, {"code", code}, {"key", letter}});
        }
        return browser.evaluate("probe.show(20), document.querySelector('canvas').toDataURL()");
    };
    const Json walked = after_typing("KeyP", "p");
    EXPECT_EQ(after_typing("KeyR", "p"), walked) << "on a Dvorak keyboard";
    EXPECT_NE(after_typing("KeyP", "l"), walked);
}

TEST_F(Web, ReadsAGamepad) {
    open(build_page(counter));
    browser.evaluate("navigator.getGamepads = () => [null, { axes: [-1, 0], buttons: [] }], probe.show(3)");
    browser.evaluate("navigator.getGamepads = () => [{ axes: [0, 0], buttons: [{ pressed: true }] }], probe.show(4)");
    EXPECT_THAT(browser.evaluate("localStorage['pulo:game']").get<std::string>(), testing::HasSubstr("presses 7\n"));
}

TEST_F(Web, PlaysInAFrameThatIsDeniedStorage) {
    build_page(counter);
    browser.open(write("host.html", "<iframe sandbox=allow-scripts src=game.html></iframe>"));
    Twin twin(counter);
    twin.run_frames(30);
    EXPECT_EQ(browser.evaluate(
                  "new Promise((done) => { onmessage = (e) => done(e.data); frames[0].postMessage('play', '*'); })"),
              twin.hash());
}

TEST(Page, IsRefusedToAGameThatNeedsAHostProgram) {
    const Source source{"game.pulo", {{"game.pulo", "extern function beep()\nfunction main() { beep() }"}}};
    EXPECT_THAT(build(source, {.platform = Platform::web}).messages,
                testing::StartsWith("game.pulo:1:17: error: 'beep' is supplied by a host program"));
}

TEST_F(Web, ShowsAnyTitleAsText) {
    const std::string title = R"(</script></title><b>"x" &amp; @game@)";
    Source source{"game.pulo",
                  {{"game.pulo",
                    "setting title: text\nfunction main() {}\n"
                    R"(title "</script></title><b>\"x\" &amp; @game@")"}}};
    open(build_page(source));
    EXPECT_EQ(browser.evaluate("[document.title, document.querySelector('h1').textContent]"),
              Json::array({title, title}));
}

}  // namespace
}  // namespace pulo
