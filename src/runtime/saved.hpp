// A game's `saved` variables as text, by name, so that a save outlives changes to the game:
//
//     pulo save 1
//     best 120
//     stars 3 2 0
//     check 2166136261
//
// The last line holds the 32-bit FNV-1a hash of all that is before it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/machine.hpp"

namespace pulo::runtime {

struct SavedVariable {
    std::string name;
    std::vector<std::uint16_t> values;
};

/// Empty if the game has no saved variables.
std::string write_saved(const vm::Machine& machine);

/// The newer save, and those variables of the older that it lacks: an edit may have taken them out only for a while.
std::string updated_save(std::string_view older, std::string_view newer);

/// Gives nothing if the text is damaged, or of another version.
std::optional<std::vector<SavedVariable>> parse_saved(std::string_view text);

/// Sets the saved variables that the text names, and no others. Does nothing if it is damaged.
void load_saved(vm::Machine& machine, std::string_view text);

/// The same on every system and in every version.
std::uint32_t stable_hash(std::string_view text);

}  // namespace pulo::runtime
