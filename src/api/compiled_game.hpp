// What a `Game` holds.
#pragma once

#include <string>
#include <vector>

#include "api/compile.hpp"
#include "api/variables.hpp"
#include "base/sources.hpp"
#include "pulo/game.hpp"
#include "runtime/session.hpp"

namespace pulo::api {

struct CompiledGame {
    CompiledGame(vm::Program translated, Compilation compilation, Sources read, GameOptions wanted);
    CompiledGame(const CompiledGame&) = delete;
    CompiledGame& operator=(const CompiledGame&) = delete;

    /// A play that stands at its first tick or wait, with the host's functions bound.
    runtime::Session start(std::string_view saved = {}) const;

    /// The innermost line that is the game's own, if any is.
    Span place_in(const std::vector<Span>& trace) const;
    /// The message for a fault.
    std::string describe(const vm::Fault& fault) const;

    vm::Program program;
    Variables variables;
    Sources sources;
    GameOptions options;
    std::string title;
    std::vector<const vm::Entry*> conditions;
    std::uint32_t fingerprint;
};

/// `study` sees the optimised IR, if there were no errors.
Outcome<std::shared_ptr<const CompiledGame>> compile_game(const Source& source, const GameOptions& options,
                                                          const std::function<void(const ir::Module&)>& study = {});

}  // namespace pulo::api
