// `pulo run`: plays a game with no window, and writes down what happens.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "commands.hpp"
#include "job.hpp"
#include "pulo/play.hpp"
#include "recorder.hpp"

namespace pulo::cli {
namespace {

/// How long a game may wait for a key that is never going to come.
constexpr std::uint64_t patience_in_seconds = 60;

std::vector<std::string> split_names(const std::vector<std::string>& lists) {
    std::vector<std::string> names;
    for (std::string list : lists) {
        std::erase(list, ' ');
        for (std::size_t at = 0, end = 0; at < list.size(); at = end + 1) {
            end = std::min(list.find(',', at), list.size());
            if (end > at) names.push_back(list.substr(at, end - at));
        }
    }
    return names;
}

class Run {
public:
    Run(const Arguments& arguments, const Game& game, Replay keys)
        : arguments_(arguments),
          watched_(split_names(arguments.watched)),
          keys_(std::move(keys)),
          play_(game),
          recorder_(arguments, play_, arguments.ticks.value_or(keys_.length())) {}

    bool can_show_all() const {
        bool can = true;
        for (const std::string& name : watched_) can = can && reported(play_.game().check_name(name));
        if (arguments_.trace && !play_.game().is_classic()) {
            complain("--trace is for MPAGD games; use --watch for this one");
            can = false;
        }
        if (!(arguments_.screenshot + arguments_.gif).empty() && play_.picture().rgba.empty()) {
            complain("this game has no screen to take a picture of; give it one with 'use platformer'");
            can = false;
        }
        return can;
    }

    /// False if the game could not go on. What was recorded until then still counts.
    bool play() {
        std::uint64_t frames_at_tick = 0;
        const auto patience = patience_in_seconds * static_cast<std::uint64_t>(play_.game().frames_per_second());
        while (is_running() && (arguments_.ticks ? play_.ticks() < *arguments_.ticks : has_keys_left())) {
            if (play_.status() == Status::at_tick) show_tick();
            if (play_.status() == Status::at_tick || (has_keys_left() && !arguments_.unattended)) {
                frames_at_tick = play_.frames();
            }
            if (play_.frames() - frames_at_tick > patience) return report_endless_wait();
            play_.step(keys_.at(play_.steps()));
            if (!recorder_.record() || std::ferror(stdout) != 0) return false;
        }
        show_messages(play_.fault());
        return play_.status() != Status::faulted;
    }

    bool meets_expectations() {
        bool met = true;
        for (std::size_t number = 0; number < arguments_.expected.size(); ++number) {
            if (play_.holds(number)) continue;
            complain(fmt::format("'{}' is not true after {} ticks", arguments_.expected[number], play_.ticks()));
            met = false;
        }
        return met;
    }

    std::vector<OutputFile> recordings() { return recorder_.finish(); }

private:
    bool is_running() const { return play_.status() == Status::at_tick || play_.status() == Status::waiting; }
    bool has_keys_left() const { return play_.steps() < keys_.length(); }

    void show_tick() const {
        if (arguments_.trace) say(play_.trace());
        if (watched_.empty()) return;
        std::string line = std::to_string(play_.ticks());
        for (const std::string& name : watched_) {
            const std::optional<Value> value = play_.read(name);
            line.append(" ").append(name).append("=").append(value ? value->text : "-");
        }
        say(line);
    }

    bool report_endless_wait() const {
        const std::string place = play_.waiting_place();
        const std::string waiting = place.empty() ? "still waiting" : "still waiting at " + place;
        if (arguments_.unattended) {
            complain(fmt::format("tick {} never ends, even unattended; the game is {}", play_.ticks(), waiting));
        } else {
            warn(
                fmt::format("stopped at tick {}, where the game is {} after the keys have run out; give it keys with "
                            "--keys, or use --unattended",
                            play_.ticks(), waiting));
        }
        return !arguments_.unattended;
    }

    const Arguments& arguments_;
    std::vector<std::string> watched_;
    Replay keys_;
    Play play_;
    Recorder recorder_;
};

}  // namespace

Exit run_command(const Arguments& arguments) {
    if (!arguments.ticks && arguments.keys.empty()) {
        complain("say how long to run with --ticks N; see 'pulo run --help'");
        return Exit::wrong_command_line;
    }
    Job job(arguments);
    std::optional<Replay> keys = job.load_keys();
    const Outcome<Game> game = Game::compile(job.source(), job.game_options());
    show_messages(game.messages);
    if (!keys || !game) return job.blame(game.messages);

    job.outputs().protect(arguments.keys);
    if (!job.outputs().may_write({arguments.screenshot, arguments.gif, arguments.wav})) return Exit::fault;

    Run run(arguments, *game, std::move(*keys));
    if (!run.can_show_all()) return Exit::wrong_command_line;
    const bool passed = run.play() && run.meets_expectations();
    return job.outputs().write(run.recordings()) && passed ? Exit::done : Exit::fault;
}

}  // namespace pulo::cli
