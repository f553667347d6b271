// `pulo solve`: searches for keys, and says exactly how much the search has shown.
#include "pulo/solve.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "commands.hpp"
#include "job.hpp"
#include "pulo/words.hpp"

namespace pulo::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

std::string describe_effort(const SolveProgress& effort) {
    return fmt::format("{} ticks played and {} states kept in {:.1f} s", effort.steps, effort.states, effort.seconds);
}

/// On a terminal one line is rewritten. In a log there is a line now and then.
class ProgressLine {
public:
    void show(const SolveProgress& progress) {
        if (progress.seconds - shown_at_ < (on_terminal_ ? 0.2 : 5)) return;
        shown_at_ = progress.seconds;
        const std::string line =
            fmt::format("Searching: {}, {} ticks deep", describe_effort(progress), progress.longest);
        show_messages(on_terminal_ ? fmt::format("\r{:{}}", line, width_) : line + "\n");
        width_ = line.size();
    }

    void clear() const {
        if (on_terminal_ && width_ > 0) show_messages(fmt::format("\r{:{}}\r", "", width_));
    }

private:
    bool on_terminal_ = isatty(STDERR_FILENO) != 0;
    double shown_at_ = 0;
    std::size_t width_ = 1;
};

std::string describe_goal(const Arguments& arguments) {
    const std::string how_long = arguments.lasting ? fmt::format(" for {} ticks", *arguments.lasting) : "";
    return fmt::format("'{}' true{}", arguments.until, how_long);
}

std::string describe_furthest(const Furthest& furthest) {
    const Box& box = furthest.roamed;
    return fmt::format("It got as far as level {}, where it saw the hero at x {} to {} and y {} to {}.\n",
                       furthest.level, box.x, box.x + box.width - 1, box.y, box.y + box.height - 1);
}

std::string advise(const Solution& solution, const Arguments& arguments) {
    const double stuck = solution.furthest ? solution.furthest->seconds_stuck : 0;
    if (!arguments.lasting && stuck > solution.effort.seconds / 2) {
        return fmt::format(
            "In the last {:.1f} s the hero got to no new place there. That proves nothing, but look for something "
            "missing or out of reach.",
            stuck);
    }
    const char* more = solution.verdict == Verdict::out_of_memory ? "Allow more --memory"
                       : solution.verdict == Verdict::out_of_time ? "Allow more --time"
                                                                  : "Let it run longer";
    return fmt::format("There may still be a way. {}, or start nearer with --keys.", more);
}

std::string explain_failure(const Solution& solution, const Arguments& arguments) {
    const std::string goal = describe_goal(arguments);
    const std::string effort = describe_effort(solution.effort);
    if (solution.verdict == Verdict::impossible) {
        const char* start = arguments.keys.empty() ? "" : " from the end of that replay";
        return fmt::format("There is no way to make {}{}: tried every reachable state ({}).", goal, start, effort);
    }
    std::string text = fmt::format("Gave up: found no way to make {} ({}).\n", goal, effort);
    if (arguments.lasting)
        text += fmt::format("The longest that it kept it true was about {} ticks.\n", solution.longest_held);
    if (solution.furthest) text += describe_furthest(*solution.furthest);
    return text + advise(solution, arguments);
}

std::string heading_of_replay(const Arguments& arguments, const std::string& purpose) {
    const std::string seed = arguments.seed ? fmt::format(", with --seed {}", *arguments.seed) : "";
    return fmt::format("# {}{}.\n", terminal_safe(purpose), seed);
}

void report_fault(const Solution& solution, const Arguments& arguments, const Outputs& outputs) {
    const std::optional<std::string> path = beside(arguments.output, ".fault.keys");
    const std::string replay = heading_of_replay(arguments, "Leads to a fault") + solution.fault_keys.text();
    const bool written = path && outputs.write({{*path, replay}});
    warn("some keys make the game stop with this fault" + (written ? "; they are in " + *path : ""));
    show_messages(solution.fault);
}

}  // namespace

Exit solve_command(const Arguments& arguments) {
    Job job(arguments);
    std::optional<Replay> start = job.load_keys();
    if (!start || !job.outputs().may_write({arguments.output})) return Exit::fault;

    SolveOptions options{
        .until = arguments.until, .lasting = arguments.lasting.value_or(0), .start = std::move(*start)};
    if (arguments.seconds) options.seconds = static_cast<double>(*arguments.seconds);
    if (arguments.megabytes) options.bytes = *arguments.megabytes << 20;
    if (arguments.threads) options.threads = static_cast<unsigned>(*arguments.threads);
    ProgressLine progress;
    options.on_progress = [&](const SolveProgress& now) {
        progress.show(now);
        return interrupted == 0;
    };
    std::signal(SIGINT, [](int) { interrupted = 1; });
    const Outcome<Solution> solution = solve(job.source(), job.game_options(), options);
    progress.clear();
    show_messages(solution.messages);
    if (!solution) return job.blame(solution.messages);

    if (!solution->fault.empty()) report_fault(*solution, arguments, job.outputs());
    if (solution->verdict != Verdict::solved) {
        say_lines(explain_failure(*solution, arguments));
        return Exit::fault;
    }
    const std::string heading = heading_of_replay(arguments, "Makes " + describe_goal(arguments));
    if (!job.outputs().write({{arguments.output, heading + solution->keys.text()}})) return Exit::fault;
    say(fmt::format("Found a way in {} ticks, and wrote it to {} ({}).", solution->keys.length(), arguments.output,
                    describe_effort(solution->effort)));
    return Exit::done;
}

}  // namespace pulo::cli
