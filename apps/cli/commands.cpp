// The commands that are little more than one call of libpulo.
#include "commands.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "job.hpp"
#include "player/player.hpp"
#include "pulo/build.hpp"

namespace pulo::cli {
namespace {

void say_how_to_go_on(const std::string& folder) {
    say(fmt::format("Play it with: pulo play {}", shell_quoted(folder)));
    say(fmt::format("While it plays, edit and save {}", (std::filesystem::path(folder) / "game.pulo").string()));
}

struct Machine {
    std::string_view name;
    Platform platform;
    std::string_view extension;
};
constexpr Machine machines[] = {
    {"zx", Platform::zx, ".tap"}, {"gb", Platform::gb, ".gb"}, {"web", Platform::web, ".html"}};

/// Warns if the output is named for another.
Platform platform_of(const Arguments& arguments) {
    Platform platform{};
    for (const Machine& machine : machines) {
        if (machine.name == arguments.target) {
            platform = machine.platform;
        } else if (arguments.output.ends_with(machine.extension)) {
            warn(fmt::format("'{}' is named for --target {}, but is built for {}", arguments.output, machine.name,
                             arguments.target));
        }
    }
    return platform;
}

}  // namespace

Exit new_command(const Arguments& arguments) {
    const HeldSignals held;
    if (!reported(create_project(arguments.output, arguments.from))) return Exit::fault;
    say(fmt::format("Started a game in {}, from the example '{}'.", arguments.output, arguments.from));
    say_how_to_go_on(arguments.output);
    return Exit::done;
}

Exit import_command(const Arguments& arguments) {
    const HeldSignals held;
    if (!reported(import_project(source_of(arguments), arguments.output))) return Exit::fault;
    say(fmt::format("Imported {} into {}.", arguments.game, arguments.output));
    say_how_to_go_on(arguments.output);
    return Exit::done;
}

Exit check_command(const Arguments& arguments) {
    const Outcome<Game> game = Game::compile(source_of(arguments));
    show_messages(game.messages);
    if (game && game.messages.empty()) say(fmt::format("{} has no errors.", arguments.game));
    return game ? Exit::done : Exit::fault;
}

Exit play_command(const Arguments& arguments) {
    Job job(arguments);
    player::Options options{.source = source_of(arguments),
                            .game = job.game_options(),
                            .record = arguments.record,
                            .full_screen = arguments.full_screen,
                            .mute = arguments.mute,
                            .show_messages = show_messages};
    if (!arguments.keys.empty()) {
        options.replay = job.load_keys();
        if (!options.replay) return Exit::fault;
    }
    if (!arguments.record.empty()) {
        (void)Game::compile(job.source());  // to learn which files it is made from
        if (!job.outputs().may_write({arguments.record})) return Exit::fault;
    }
    switch (player::play(options)) {
        case player::Ending::closed: return Exit::done;
        case player::Ending::no_display:
            complain(
                fmt::format("there is no display to open a window on; to play without one, try: "
                            "pulo run {} --ticks 300 --gif game.gif",
                            shell_quoted(arguments.game)));
            return Exit::fault;
        default: return Exit::fault;
    }
}

Exit build_command(const Arguments& arguments) {
    Job job(arguments);
    std::optional<Build> built =
        reported(build(job.source(), {platform_of(arguments), arguments.unattended, arguments.listing}));
    if (!built) return Exit::fault;

    if (arguments.listing && built->listing.empty()) warn("a web page has no assembly to list");

    std::vector<OutputFile> files{{arguments.output, std::move(built->file)}};
    for (const auto& [extension, text] : {std::pair(".sym", built->symbols), std::pair(".lst", built->listing)}) {
        const std::optional<std::string> path = beside(arguments.output, extension);
        if (path && !text.empty()) files.push_back({*path, text});
    }
    std::string names;
    for (const OutputFile& file : files) names += (names.empty() ? "" : ", ") + file.path;
    if (!job.outputs().write(std::move(files))) return Exit::fault;

    say("Wrote " + names + ".");
    say_lines(built->report);
    return Exit::done;
}

Exit preview_command(const Arguments& arguments) {
    Job job(arguments);
    const std::optional<PngFile> picture = reported(preview_png(job.source(), look_named(arguments.target)));
    if (!picture || !job.outputs().write({{arguments.output, picture->bytes}})) return Exit::fault;
    say(fmt::format("Wrote {}, {} by {} pixels.", arguments.output, picture->width, picture->height));
    return Exit::done;
}

}  // namespace pulo::cli
