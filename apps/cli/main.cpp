// The table of commands and their options.
#include <csignal>
#include <cstdio>
#include <new>

#include "commands.hpp"
#include "console.hpp"
#include "pulo/pulo.hpp"
#include "reference.hpp"

namespace pulo::cli {
namespace {

constexpr std::uint64_t most_ticks = 1'000'000'000'000;

Option needed(Option option) {
    option.required = true;
    return option;
}

Option choice(const char* names, Option::Text field, std::vector<std::string> choices, const char* help) {
    return {.names = names, .field = field, .help = help, .choices = std::move(choices)};
}

Option number(const char* names, Option::Number field, std::uint64_t least, std::uint64_t most, const char* help) {
    return {names, "N", field, help, false, {}, least, most};
}

Option output(const char* value_name, const char* help) {
    return needed({"-o,--output", value_name, &Arguments::output, help});
}

Option allow() { return {"--allow", "FOLDER", &Arguments::allowed, "Let the game read files in this folder too"}; }
Option seed() { return number("--seed", &Arguments::seed, 0, 65535, "The first random seed"); }
Option look() { return choice("--look", &Arguments::look, {"zx", "gb"}, "Show it as that machine will"); }
Option unattended() {
    return {"--unattended", "", &Arguments::unattended, "MPAGD: menus and key waits answer themselves"};
}

/// The options of a command that takes a game: these, and those that say how to read it.
std::vector<Option> for_a_game(std::vector<Option> options,
                               const char* help = "A folder with game.pulo in it, or a .pulo, .agd or .apj file") {
    options.insert(options.begin(), needed({"GAME", " ", &Arguments::game, help}));
    options.push_back(allow());
    options.push_back({"--adventure", "", &Arguments::adventure, "MPAGD: the game was made in adventure mode"});
    options.push_back(
        {"--atom-directions", "", &Arguments::atom_directions, "MPAGD: it numbers directions as the Atom does"});
    return options;
}

std::vector<Option> play_options() {
    return for_a_game({
        {"--keys", "FILE", &Arguments::keys, "Show this replay, and then hand over"},
        {"--record", "FILE", &Arguments::record, "Save the play as a replay when the window closes"},
        seed(),
        look(),
        {"--full-screen", "", &Arguments::full_screen, "Start in full screen"},
        {"--mute", "", &Arguments::mute, "Make no sound"},
    });
}

std::vector<Option> run_options() {
    return for_a_game({
        number("--ticks", &Arguments::ticks, 0, most_ticks, "How many ticks to play (or else, until the keys end)"),
        {"--keys", "FILE", &Arguments::keys, "The keys to hold: lines such as '20 RA'"},
        {"--watch", "NAMES", &Arguments::watched, "Print these at each tick, such as score,Hero.y"},
        {"--expect", "CONDITION", &Arguments::expected, "Fail unless this is true at the end"},
        {"--screenshot", "FILE.png", &Arguments::screenshot, "Save the last picture"},
        {"--gif", "FILE.gif", &Arguments::gif, "Save all the pictures"},
        {"--wav", "FILE.wav", &Arguments::wav, "Save the sound"},
        number("--scale", &Arguments::scale, 1, 8, "Make those pictures N times as large"),
        seed(),
        look(),
        {"--trace", "", &Arguments::trace, "MPAGD: print the game's state at each tick"},
        unattended(),
    });
}

std::vector<Option> build_options() {
    return for_a_game({
        needed(choice("--target", &Arguments::target, {"zx", "gb", "web"}, "A Spectrum, a Game Boy or a browser")),
        output("FILE", "The .tap, .gb or .html to write"),
        {"--listing", "", &Arguments::listing, "Also write the assembly beside the source lines, as a .lst"},
        unattended(),
    });
}

std::vector<Option> preview_options() {
    return {
        needed({"ART_OR_MAP", " ", &Arguments::game, "A PNG or Aseprite picture, or a Tiled map"}),
        choice("--target", &Arguments::target, {"zx", "gb"}, "Show it as that machine will"),
        output("FILE.png", "The picture to write"),
        allow(),
    };
}

std::vector<Option> solve_options() {
    return for_a_game({
        needed({"--until", "CONDITION", &Arguments::until, "Any condition in Pulo, such as won or \"score >= 10\""}),
        output("FILE.keys", "The replay to write"),
        number("--for", &Arguments::lasting, 1, most_ticks, "The condition must then stay true for N ticks"),
        {"--keys", "FILE", &Arguments::keys, "Search from the end of this replay"},
        seed(),
        number("--time", &Arguments::seconds, 1, 10'000'000, "Give up after N seconds (60)"),
        number("--memory", &Arguments::megabytes, 1, 10'000'000, "Keep at most N megabytes of states (1024)"),
        number("--threads", &Arguments::threads, 1, 1024, "Use N threads (one for each core)"),
    });
}

Program describe_program();

Exit reference_command(const Arguments& arguments) {
    std::fputs(write_reference(describe_program(), arguments.format).c_str(), stdout);
    return Exit::done;
}

Program describe_program() {
    std::vector<Option> new_options{
        needed({"DIR", " ", &Arguments::output, "The folder to make"}),
        choice("--from", &Arguments::from, template_names(), "The example to start from (walker)"),
    };
    std::vector<Option> import_options = for_a_game({output("DIR", "The folder to make")}, "An .agd or .apj file");
    return {
        "Pulo makes 2D games that play in a window, a browser, a ZX Spectrum and a Game Boy.",
        "To get started:\n"
        "  pulo new my-game      make a game from an example\n"
        "  pulo play my-game     play it; edit my-game/game.pulo, save, and see the change\n"
        "  pulo build my-game --target web -o my-game.html\n\n"
        "'pulo COMMAND --help' lists a command's options.",
        "pulo " + std::string(version()),
        {
            {"new", "Start a game", "pulo new my-game --from runner", new_options, new_command},
            {"play", "Play a game in a window (F1 lists the keys)", "pulo play my-game", play_options(), play_command},
            {"check", "Report errors and warnings", "pulo check my-game", for_a_game({}), check_command},
            {"run", "Run a game with no window, and record it",
             "pulo run my-game --keys my-game/demo.keys --ticks 300 --gif demo.gif", run_options(), run_command},
            {"build", "Write a tape, a cartridge or a web page", "pulo build my-game --target gb -o my-game.gb",
             build_options(), build_command},
            {"import", "Turn an MPAGD game into a Pulo project", "pulo import old.agd -o my-game", import_options,
             import_command},
            {"preview", "Draw a picture or a map as a machine will show it",
             "pulo preview cat.png --target zx -o seen.png", preview_options(), preview_command},
            {"solve", "Search for keys that make a condition true", "pulo solve my-game --until won -o win.keys",
             solve_options(), solve_command},
            {"reference",
             "Print the manual page, or completions for a shell",
             "pulo reference bash",
             {needed(choice("FORMAT", &Arguments::format, reference_formats(), "What to print"))},
             reference_command},
        },
    };
}

Exit run(int count, const char* const* words) {
    // Past a limit on file size, a write should fail and be reported, not end the program.
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        const Exit exit = run_command_line(describe_program(), count, words);
        if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return exit;
        complain("cannot write to standard output; is the disk full?");
    } catch (const std::bad_alloc&) {
        std::fputs("pulo: error: there is not enough memory\n", stderr);
    } catch (const std::exception& surprise) {
        complain(surprise.what());
    }
    return Exit::fault;
}

}  // namespace
}  // namespace pulo::cli

int main(int count, char** words) { return static_cast<int>(pulo::cli::run(count, words)); }
