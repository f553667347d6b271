// The only file that includes CLI11. It turns the table of commands into a parser.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <filesystem>

#include "arguments.hpp"
#include "console.hpp"
#include "pulo/words.hpp"

namespace pulo::cli {
namespace {

constexpr std::size_t help_column = 26;

/// Decimal only, where CLI11's own would take "010" for 8 and "-1" for a huge number.
std::uint64_t parse_number(const Option& option, const std::string& word) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size() || number < option.least || number > option.most) {
        throw CLI::ValidationError(option.names + " takes a whole number from " + std::to_string(option.least) +
                                   " to " + std::to_string(option.most) + ", not '" + word + "'");
    }
    return number;
}

std::string checked_text(const Option& option, const std::string& word) {
    const std::vector<std::string>& choices = option.choices;
    if (word.empty()) throw CLI::ValidationError(option.names + " cannot be empty");
    if (choices.empty()) return word;
    const auto choice = std::find(choices.begin(), choices.end(), CLI::detail::to_lower(word));
    if (choice != choices.end()) return *choice;
    throw CLI::ValidationError(option.names + " takes " + CLI::detail::join(choices, " or ") + ", not '" + word + "'");
}

void store(const Option& option, const std::string& word, Arguments& arguments) {
    if (const auto* text = std::get_if<Option::Text>(&option.field)) arguments.** text = checked_text(option, word);
    if (const auto* number = std::get_if<Option::Number>(&option.field))
        arguments.** number = parse_number(option, word);
    if (const auto* texts = std::get_if<Option::Texts>(&option.field)) {
        (arguments.**texts).push_back(checked_text(option, word));
    }
}

void add_option(CLI::App& parser, const Option& option, Arguments& arguments) {
    if (const auto* flag = std::get_if<Option::Flag>(&option.field)) {
        parser.add_flag_callback(
            option.names, [&arguments, flag] { arguments.** flag = true; }, option.help);
        return;
    }
    const CLI::callback_t take = [&](const CLI::results_t& words) {
        if (words.size() > 1 && !std::holds_alternative<Option::Texts>(option.field)) {
            throw CLI::ValidationError(option.names + " is given more than once");
        }
        for (const std::string& word : words) store(option, word, arguments);
        return true;
    };
    CLI::Option* added = parser.add_option(option.names, take, option.help)->required(option.required);
    added->option_text(option.choices.empty() ? option.value_name : CLI::detail::join(option.choices, "|"));
    if (option.names.starts_with('-')) added->take_all();
}

/// A word that belongs nowhere is the likelier cause, even if it has left something else missing.
std::string explain(const CLI::App& parser, const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = parser.get_subcommands();
    const std::string help = "; see 'pulo " + (chosen.empty() ? "" : chosen.front()->get_name() + " ") + "--help'";
    const std::vector<std::string> strangers = parser.remaining(true);
    if (strangers.empty()) return error.what() + help;

    const std::string& word = strangers.front();
    std::vector<std::string> known;
    if (chosen.empty()) {
        std::error_code ignored;
        if (std::filesystem::exists(word, ignored)) return "say what to do with it, as in: pulo play " + word;
        for (const CLI::App* command : parser.get_subcommands(nullptr)) known.push_back(command->get_name());
    } else {
        for (const CLI::Option* option : chosen.front()->get_options()) known.push_back(option->get_name());
    }
    const std::string hint = suggestion(word, known);
    return "'" + word + "' is not " + (chosen.empty() ? "a command" : "an option of this command") +
           (hint.empty() ? help : hint);
}

}  // namespace

Exit run_command_line(const Program& program, int count, const char* const* words) {
    CLI::App parser(program.summary, "pulo");
    parser.get_formatter()->column_width(help_column);
    parser.get_formatter()->label("SUBCOMMAND", "COMMAND");
    parser.get_formatter()->label("Positionals", "Arguments");
    parser.set_help_flag("-h,--help", "Show this help");
    parser.set_version_flag("--version", program.version)->description("Show Pulo's version");
    parser.require_subcommand(0, 1);

    Arguments arguments;
    for (const Command& command : program.commands) {
        CLI::App* subparser = parser.add_subcommand(command.name, command.summary)->group("Commands");
        subparser->footer("Example:\n  " + command.example);
        for (const Option& option : command.options) add_option(*subparser, option, arguments);
    }
    parser.footer(program.footer);

    try {
        parser.parse(count, words);
    } catch (const CLI::Success& request) {
        parser.exit(request);
        return Exit::done;
    } catch (const CLI::ParseError& error) {
        complain(explain(parser, error));
        return Exit::wrong_command_line;
    }
    for (const Command& command : program.commands) {
        if (parser.got_subcommand(command.name)) return command.run(arguments);
    }
    show_messages(parser.help());
    return Exit::wrong_command_line;
}

}  // namespace pulo::cli
