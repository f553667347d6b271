// One game, played on the VM and on a machine at once.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "api/compiled_game.hpp"
#include "support/machine.hpp"

namespace pulo::support {

/// A game that has been built for the VM, in a machine's look, and for that machine.
struct TwinBuild {
    /// Throws the compiler's messages if it cannot be built.
    TwinBuild(const std::string& folder, Target for_target);

    Target target;
    std::optional<Game> game;
    ir::Module module;
    Bytes file;
    Symbols symbols;
};

class Lockstep {
public:
    /// Stands at the top of tick 0. The build must outlive this.
    explicit Lockstep(const TwinBuild& build, bool colour = false);

    struct Tick {
        Counters took;
        bool is_late = false;
        bool loads_level = false;
    };

    /// Throws if either side stops.
    Tick play(Keys keys);

    /// The first of the game's variables, or of its living actors', that differs; or "".
    std::string difference() const;

    /// Of the pixels that are not background on either side, the share that the machine shows as the host does.
    /// The machine may be a tick behind, and a Spectrum a step to the left.
    double likeness() const;

    Machine& machine() { return *machine_; }

private:
    std::string compare(const api::Variable& variable, std::size_t first, std::size_t count) const;
    std::string engine_mode() const;

    const TwinBuild& build_;
    const api::Variables& variables_;
    std::map<std::string, const ir::Global*, std::less<>> globals_;
    runtime::Session session_;
    Bytes snapshot_before_;
    std::unique_ptr<Machine> machine_;
};

}  // namespace pulo::support
