// Which parts of a game can ever show, so that the project need hold no others.
#pragma once

#include <bitset>
#include <set>

#include "agd/game.hpp"

namespace pulo::agd {

using NumberSet = std::bitset<256>;

struct Usage {
    std::set<std::string_view> words;  ///< the spellings of the statements and variables in the scripts
    NumberSet sprite_types;
    NumberSet blocks;
    NumberSet images;
    NumberSet objects;
    NumberSet rooms;
    NumberSet messages;
    bool numbers_messages = false;  ///< some variable chooses a message

    bool has(std::string_view spelling) const { return words.contains(spelling); }
    bool has_any(std::initializer_list<std::string_view> spellings) const;
};

Usage find_usage(const Game& game);

/// What the statement's nth operand stands for.
Meaning meaning_of(const Statement& statement, std::size_t operand);

}  // namespace pulo::agd
