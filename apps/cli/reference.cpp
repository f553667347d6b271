#include "reference.hpp"

#include <fmt/format.h>

#include <array>

namespace pulo::cli {
namespace {

std::string escaped(std::string_view text, std::string_view letters, std::string_view before) {
    std::string result;
    for (const char c : text) {
        if (letters.find(c) != std::string_view::npos) result += before;
        result += c;
    }
    return result;
}

bool is_named(const Option& option) { return option.names.starts_with('-'); }
bool takes_value(const Option& option) { return !std::holds_alternative<Option::Flag>(option.field); }

bool is_repeatable(const Option& option) { return std::holds_alternative<Option::Texts>(option.field); }
bool takes_path(const Option& option) {
    const std::string& kind = option.value_name;
    return option.choices.empty() &&
           (!is_named(option) || kind.starts_with("FILE") || kind == "DIR" || kind == "FOLDER");
}

std::vector<std::string> spellings(const Option& option) {
    const std::size_t comma = option.names.find(',');
    if (comma == std::string::npos) return {option.names};
    return {option.names.substr(0, comma), option.names.substr(comma + 1)};
}

std::string roff(std::string_view text) { return escaped(text, "-\\", "\\"); }

std::string manual_page(const Program& program) {
    std::string page = fmt::format(
        ".TH PULO 1 \"\" \"{}\"\n.SH NAME\npulo \\- make 2D platformers and runners\n.SH SYNOPSIS\n.B pulo\n"
        ".I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n{}\n.PP\n.nf\n\\&{}\n.fi\n.SH COMMANDS\n",
        program.version, roff(program.summary), escaped(roff(program.footer), "'", "\\&"));
    for (const Command& command : program.commands) {
        page += fmt::format(".SS pulo {}\n{}. For example:\n.B {}\n", command.name, roff(command.summary),
                            roff(command.example));
        for (const Option& option : command.options) {
            const std::string value =
                option.choices.empty() ? option.value_name : fmt::format("{}", fmt::join(option.choices, "|"));
            page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n\\&{}.\n",
                                roff(fmt::format("{}", fmt::join(spellings(option), ", "))), roff(value),
                                roff(option.help));
        }
    }
    return page +
           ".SH EXIT STATUS\n0 when done, 1 for a fault in the game or its files, and 2 for a wrong command line.\n"
           ".SH SEE ALSO\nThe manual, which is installed in\n.IR share/doc/pulo .\n";
}

std::string bash_completion(const Program& program) {
    std::string names;
    std::string choices;
    std::string options;
    for (const Command& command : program.commands) {
        names += command.name + " ";
        options += fmt::format("        {}:*:-*) words=\"--help", command.name);
        for (const Option& option : command.options) {
            if (is_named(option)) options += fmt::format(" {}", fmt::join(spellings(option), " "));
            if (option.choices.empty()) continue;
            choices += fmt::format("        {}:{}:*) words=\"{}\" ;;\n", command.name,
                                   is_named(option) ? option.names : command.name, fmt::join(option.choices, " "));
        }
        options += "\" ;;\n";
    }
    return fmt::format(R"(_pulo() {{
    local words=
    case ${{COMP_WORDS[1]}}:$3:$2 in
{}{}    esac
    ((COMP_CWORD > 1)) || words="{}--help --version"
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _pulo pulo
)",
                       choices, options, names);
}

std::string zsh_quoted(std::string_view text) { return escaped(text, "\"$`\\", "\\"); }

/// As `_arguments` takes it.
std::string zsh_specification(const Option& option, const std::string& spelling) {
    std::string value = takes_path(option) ? ": :_files" : fmt::format(": :({})", fmt::join(option.choices, " "));
    if (!is_named(option)) return value;
    const bool takes_equals = takes_value(option) && spelling.starts_with("--");
    return fmt::format("{}{}{}[{}]{}", is_repeatable(option) ? "*" : "", spelling, takes_equals ? "=" : "",
                       zsh_quoted(option.help), takes_value(option) ? value : "");
}

std::string zsh_completion(const Program& program) {
    std::string names;
    std::string cases;
    for (const Command& command : program.commands) {
        names += fmt::format("    \"{}:{}\"\n", command.name, zsh_quoted(command.summary));
        cases += fmt::format("    {}) _arguments --help", command.name);
        for (const Option& option : command.options) {
            for (const std::string& spelling : spellings(option)) {
                cases += fmt::format(" \\\n        \"{}\"", zsh_specification(option, spelling));
            }
        }
        cases += " ;;\n";
    }
    return fmt::format(R"(#compdef pulo
local -a actions=(
{})
((CURRENT > 2)) || {{ _arguments --help --version ': :{{_describe command actions}}'; return }}
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       names, cases);
}

std::string fish_quoted(std::string_view text) { return "'" + escaped(text, "'\\", "\\") + "'"; }

/// As `complete` takes it.
std::string fish_specification(const Option& option) {
    const std::string choices = option.choices.empty() ? "" : fmt::format(" -a '{}'", fmt::join(option.choices, " "));
    if (!is_named(option)) return "-f" + choices;
    std::string words = "-d " + fish_quoted(option.help);
    for (const std::string& name : spellings(option)) {
        words += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    }
    if (takes_value(option)) words += takes_path(option) ? " -r" : " -x" + choices;
    return words;
}

std::string fish_completion(const Program& program) {
    std::string script = "complete -c pulo -s h -l help\ncomplete -c pulo -n __fish_use_subcommand -l version\n";
    for (const Command& command : program.commands) {
        script += fmt::format("complete -c pulo -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                              fish_quoted(command.summary));
        for (const Option& option : command.options) {
            if (!is_named(option) && takes_path(option)) continue;
            script += fmt::format("complete -c pulo -n '__fish_seen_subcommand_from {}' {}\n", command.name,
                                  fish_specification(option));
        }
    }
    return script;
}

constexpr std::array<std::pair<std::string_view, std::string (*)(const Program&)>, 4> reference_writers = {{
    {"man", manual_page},
    {"bash", bash_completion},
    {"zsh", zsh_completion},
    {"fish", fish_completion},
}};

}  // namespace

std::vector<std::string> reference_formats() {
    std::vector<std::string> formats;
    formats.reserve(reference_writers.size());
    for (const auto& writer : reference_writers) formats.emplace_back(writer.first);
    return formats;
}

std::string write_reference(const Program& program, const std::string& format) {
    for (const auto& [name, write] : reference_writers) {
        if (name == format) return write(program);
    }
    return "";
}

}  // namespace pulo::cli
