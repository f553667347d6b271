// What the solver is told. It knows nothing else about a game.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/session.hpp"

namespace pulo::search {

using runtime::Keys;

/// A table of things that have places: the actors, or an MPAGD game's sprites. Each variable has an element a slot.
struct Bodies {
    const vm::Variable* kind = nullptr;
    const vm::Variable* x = nullptr;
    const vm::Variable* y = nullptr;
    std::vector<const vm::Variable*> fields;  ///< the others that matter
    std::uint16_t free_kind = 0;
    /// The slot of the one that the player steers. Without it, that is the first of kind 0.
    const vm::Variable* hero_slot = nullptr;
};

struct Influence {
    const vm::Variable* variable = nullptr;
    std::uint16_t bits = 0;  ///< of each element, that matter to the condition

    bool is_whole() const { return (~bits & (variable->width == 1 ? 0xFF : 0xFFFF)) == 0; }
};

struct Problem {
    const runtime::Session* start = nullptr;
    const vm::Entry* condition = nullptr;
    std::uint64_t lasting = 0;  ///< steps for which the condition must stay true
    Keys all_keys = 0;
    Keys useful_keys = 0;  ///< those that can influence the condition

    /// Every variable. States that differ only in bits that do not matter count as one.
    std::vector<Influence> variables;

    // These only guide the search, and any may be missing.
    const vm::Variable* scene = nullptr;  ///< the level or room
    Bodies bodies;
    std::vector<const vm::Variable*> numbers;  ///< single variables and short arrays that matter
};

}  // namespace pulo::search
