// From an open game to optimised IR, for any target.
#pragma once

#include <optional>
#include <string>

#include "api/workspace.hpp"
#include "front/compile.hpp"
#include "pulo/game.hpp"

namespace pulo::api {

using SettingValues = decltype(front::Options::settings);

struct Compilation {
    front::Compiled compiled;
    FileId main = FileId::none;
    std::string title;
};

/// Reads the game, and runs the front end with the packers that it needs on this target, and then the optimiser.
std::optional<Compilation> compile_for(Target target, Workspace& workspace, const GameOptions& options,
                                       SettingValues overruled = {});

}  // namespace pulo::api
