// Built pages in Chromium: from asking for the file to the first picture, and then the cost of a tick.
#include <fmt/core.h>

#include "inputs.hpp"
#include "parts.hpp"
#include "pulo/build.hpp"
#include "web/browser.hpp"
#include "web/probe.hpp"

namespace pulo::bench {
namespace {

constexpr int page_loads = 5;

/// A page's own clock starts when it is asked for. A game of 50 frames a second has shown one by the display's third.
constexpr const char* milliseconds_to_first_picture = "probe.ready.then(() => (probe.show(3), performance.now()))";

/// Each tick is two frames, and each frame is drawn and has its sound made. The keys change as it goes.
constexpr const char* microseconds_a_tick = R"({
    const rate = probe.player.is_classic(probe.game) ? 50 : 60;
    dispatchEvent(new KeyboardEvent("keydown"));  // the first key opens the sound device
    probe.show(20, rate);
    const start = performance.now();
    let ticks = 0;
    for (; performance.now() - start < 200; ticks += 10) {
        const code = ["ArrowRight", "Space", "ArrowRight", "ArrowLeft"][ticks / 10 % 4];
        dispatchEvent(new KeyboardEvent("keydown", { code }));
        probe.show(20, rate);
        dispatchEvent(new KeyboardEvent("keyup", { code }));
    }
    const notice = document.querySelector("#notice").textContent;
    if (notice) throw new Error(notice);
    (performance.now() - start) * 1000 / ticks;
})";

}  // namespace

void time_page(const Scratch& here) {
    fmt::print("page\tpage_kb\tfirst_picture_ms\ttick_us\twasm_memory_kb\n");
    Browser browser;
    browser.send("Page.addScriptToEvaluateOnNewDocument", {{"source", page_probe}});
    for (const std::string& name : all_games()) {
        const Outcome<Build> page = build({.path = here.path(name)}, {.platform = Platform::web});
        if (!page) throw std::runtime_error(page.messages);
        const std::string file = here.write(name + ".html", page->file);
        std::vector<double> starts;
        std::vector<double> ticks;
        for (int load = 0; load < page_loads; ++load) {
            browser.open(file);
            starts.push_back(browser.evaluate(milliseconds_to_first_picture));
            ticks.push_back(browser.evaluate(microseconds_a_tick));
        }
        const int memory = browser.evaluate("probe.player.memory.buffer.byteLength");
        fmt::print("{}\t{}\t{:.0f}\t{:.0f}\t{}\n", name, page->file.size() / 1000, median(starts), median(ticks),
                   memory / 1024);
    }
}

}  // namespace pulo::bench
