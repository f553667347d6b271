// What all the commands do with their arguments.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "console.hpp"
#include "pulo/game.hpp"
#include "pulo/keys.hpp"
#include "pulo/project.hpp"

namespace pulo::cli {

/// Shows an outcome's messages, and gives its value.
template <class T>
std::optional<T> reported(Outcome<T> outcome) {
    show_messages(outcome.messages);
    return std::move(outcome.value);
}

/// One run of a command. It remembers the files that were read, so that no output can replace one.
class Job {
public:
    explicit Job(const Arguments& arguments) : arguments_(arguments) {}

    /// The job must outlive it.
    Source source();
    GameOptions game_options() const;
    /// Empty without `--keys`.
    std::optional<Replay> load_keys();

    /// For a game that has failed with these messages: the cause may be a condition on the command line.
    Exit blame(const std::string& messages) const;

    /// Says what went wrong, if anything did.
    bool write(const std::vector<OutputFile>& files) const;

private:
    const Arguments& arguments_;
    std::vector<std::string> read_;
};

Source source_of(const Arguments& arguments);

/// "zx", "gb" or anything else.
Look look_named(const std::string& name);

/// A path as a shell needs it, for a command that the user may copy.
std::string shell_quoted(const std::string& path);

}  // namespace pulo::cli
