// What all the commands do with their arguments.
#pragma once

#include <optional>
#include <string>

#include "arguments.hpp"
#include "console.hpp"
#include "outputs.hpp"
#include "pulo/game.hpp"
#include "pulo/keys.hpp"

namespace pulo::cli {

/// One run of a command. It remembers the files that were read, so that no output can replace one.
class Job {
public:
    explicit Job(const Arguments& arguments) : arguments_(arguments), outputs_(arguments) {}

    /// The job must outlive it.
    Source source();
    GameOptions game_options() const;
    /// Empty without `--keys`.
    std::optional<Replay> load_keys() const;

    /// For a game that has failed with these messages: the cause may be a condition on the command line.
    Exit blame(const std::string& messages) const;

    Outputs& outputs() { return outputs_; }

private:
    const Arguments& arguments_;
    Outputs outputs_;
};

Source source_of(const Arguments& arguments);

/// "zx", "gb" or anything else.
Look look_named(const std::string& name);

/// A path as a shell needs it, for a command that the user may copy.
std::string shell_quoted(const std::string& path);

}  // namespace pulo::cli
