// Writing a command's files, so that no slip of the user's and no downloaded game can destroy anything.
#pragma once

#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "pulo/project.hpp"

namespace pulo::cli {

/// While one lives, Ctrl+C and `kill` wait, so that nothing half written is left behind.
class HeldSignals {
public:
    HeldSignals();
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals();

private:
    sigset_t before_{};
};

/// "game.sym" for "game.tap", and never the output itself. A device such as /dev/null has nothing beside it.
std::optional<std::string> beside(const std::string& output, const std::string& extension);

class Outputs {
public:
    explicit Outputs(const Arguments& arguments) : arguments_(arguments) {}

    /// No output may replace this file.
    void protect(const std::string& input) { inputs_.push_back(input); }

    /// Says why not, if not. A command asks before any long work. Empty paths are passed over.
    bool may_write(const std::vector<std::string>& paths) const;
    /// All of them or none. Says what went wrong, if anything did.
    bool write(std::vector<OutputFile> files) const;

private:
    std::optional<std::string> objection_to(const std::string& path) const;
    bool is_trap(const std::string& path) const;

    const Arguments& arguments_;
    std::vector<std::string> inputs_;
};

}  // namespace pulo::cli
