// The command line, once it is understood.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace pulo::cli {

enum class Exit { done = 0, fault = 1, wrong_command_line = 2 };

/// Each command uses some of these. A file name is empty if it was not given.
struct Arguments {
    std::string game;
    std::string output;
    std::string from = "walker";
    std::string target;
    std::string look;
    std::string format;
    std::vector<std::string> allowed;
    bool adventure = false;
    bool atom_directions = false;
    bool unattended = false;
    std::optional<std::uint64_t> seed;
    std::string keys;

    std::optional<std::uint64_t> ticks;
    std::vector<std::string> watched;
    bool trace = false;
    std::vector<std::string> expected;
    std::string screenshot;
    std::string gif;
    std::string wav;
    std::optional<std::uint64_t> scale;

    bool listing = false;

    std::string record;
    bool full_screen = false;
    bool mute = false;

    std::string until;
    std::optional<std::uint64_t> lasting;
    std::optional<std::uint64_t> seconds;
    std::optional<std::uint64_t> megabytes;
    std::optional<std::uint64_t> threads;
};

struct Option {
    using Text = std::string Arguments::*;
    using Texts = std::vector<std::string> Arguments::*;
    using Flag = bool Arguments::*;
    using Number = std::optional<std::uint64_t> Arguments::*;

    std::string names;       ///< "-o,--output", or "GAME" for one that goes by its place
    std::string value_name;  ///< in the help
    std::variant<Text, Texts, Flag, Number> field;
    std::string help;
    bool required = false;
    std::vector<std::string> choices;  ///< of a text, if it is not free
    std::uint64_t least = 0;           ///< of a number
    std::uint64_t most = 0;
};

struct Command {
    std::string name;
    std::string summary;
    std::string example;
    std::vector<Option> options;
    Exit (*run)(const Arguments&) = nullptr;
};

struct Program {
    std::string summary;
    std::string footer;
    std::string version;
    std::vector<Command> commands;
};

/// Runs the command that the words ask for, or shows the help, or says what is wrong with them.
Exit run_command_line(const Program& program, int count, const char* const* words);

}  // namespace pulo::cli
