#include "player/captures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "pulo/project.hpp"
#include "pulo/words.hpp"

namespace pulo::player {
namespace {

constexpr std::uint64_t seconds_in_a_gif = 10;
constexpr std::size_t longest_capture_name = 30;

Outcome<std::string> save_capture(const std::string& path, std::string contents, const std::string& remark = "") {
    const Outcome<Done> written = write_files({{path, std::move(contents)}});
    if (!written) return {std::nullopt, written.messages};
    return {"Saved " + terminal_safe(path) + remark};
}

bool leads_to(const Replay& keys, const Play& present) {
    Play again(present.game());
    for (std::uint64_t step = 0; step < keys.length(); ++step) again.step(keys.at(step));
    return again.ticks() == present.ticks() && again.picture() == present.picture();
}

}  // namespace

std::string unused_name(const std::string& title, const std::string& extension) {
    std::string stem;
    for (const char c : title.substr(0, longest_capture_name)) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte <= 'z' && std::isalnum(byte) != 0) stem += static_cast<char>(std::tolower(byte));
        if ((c == ' ' || c == '-') && !stem.empty() && stem.back() != '-') stem += '-';
    }
    for (int number = 1;; ++number) {
        std::string name = fmt::format("{}-{}{}", stem.empty() ? "pulo" : stem, number, extension);
        std::error_code error;
        if (!std::filesystem::exists(std::filesystem::symlink_status(name, error))) return name;
    }
}

Outcome<std::string> save_screenshot(Timeline& timeline, const std::string& path) {
    return save_capture(path, encode_png(timeline.picture()));
}

Outcome<std::string> save_last_seconds(const Timeline& timeline, const std::string& path) {
    const Play& present = timeline.play();
    const auto rate = static_cast<std::uint64_t>(present.game().frames_per_second());
    const std::uint64_t most_frames = seconds_in_a_gif * rate;
    GifEncoder gif;
    Picture last = present.picture();
    std::optional<std::uint64_t> shown_since;
    timeline.review(timeline.now() - std::min(timeline.now(), most_frames), [&](const Play& play) {
        if (play.frames() + most_frames < present.frames()) return;
        if (shown_since) gif.add(last, static_cast<double>(play.frames() - *shown_since) / static_cast<double>(rate));
        last = play.picture();
        shown_since = play.frames();
    });
    gif.add(last, 1);
    return save_capture(path, gif.finish());
}

Outcome<std::string> save_replay(const Timeline& timeline, const GameOptions& options, const std::string& path) {
    const Replay keys = timeline.keys();
    const std::string seed = options.seed ? fmt::format(", with --seed {}", *options.seed) : "";
    const std::string heading = fmt::format("# A play of {}{}.\n", terminal_safe(timeline.play().game().title()), seed);
    const char* doubt = leads_to(keys, timeline.play())
                            ? ""
                            : ". It ends differently: a replay holds no edits, saved values or extra keys";
    return save_capture(path, heading + keys.text(), doubt);
}

}  // namespace pulo::player
