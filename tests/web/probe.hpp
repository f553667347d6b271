// Takes over a built page's clock, for tests and benchmarks. `probe.show(n)` passes n frames of the display.
#pragma once

#include <string_view>

namespace pulo {

/// Runs before the page's own script, in every frame.
inline constexpr std::string_view page_probe = R"(
    window.probe = { now: 0, loud: false };
    probe.ready = new Promise((resolve, reject) => {
        window.requestAnimationFrame = (callback) => resolve(void (probe.onFrame = callback));
        setTimeout(() => reject(new Error(document.body.innerText)), 60000);
    });
    probe.show = (frames, rate = 60) => { while (frames--) probe.onFrame(probe.now += 1000 / rate); };
    probe.hash = () => probe.player.state_hash(probe.game) >>> 0;
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (...parts) => {
        const player = probe.player = (await instantiate(...parts)).instance.exports;
        const open_game = (...bytes) => probe.game = player.open_game(...bytes);
        return { instance: { exports: { ...player, open_game } } };
    };
    const copy = AudioBuffer.prototype.copyToChannel;
    AudioBuffer.prototype.copyToChannel = function (samples, channel) {
        probe.loud ||= samples.some((level) => Math.abs(level) > 0.01);
        copy.call(this, samples, channel);
    };
    onmessage = async ({ source, data }) => {
        if (data != "play") return;
        await probe.ready;
        probe.show(31);
        source.postMessage(probe.hash(), "*");
    };
)";

}  // namespace pulo
