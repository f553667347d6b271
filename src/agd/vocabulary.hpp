// The words of MPAGD's language, and what each becomes in Pulo.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pulo::agd {

enum class Role {
    constant,    ///< stands for `value`
    variable,    ///< may be read and stored
    comparison,  ///< `pulo` is the operator
    condition,   ///< opens a block by itself
    command,     ///< one statement
    syntax,      ///< the script reader knows it by its spelling
    directive,   ///< starts data or an event
    foreign,     ///< only another machine's MPAGD has it
};

/// What an argument means, which decides how it is written and what it keeps in the project.
enum class Meaning : char {
    value = 'v',
    sprite_type = 't',
    image = 'i',
    message = 'm',
    block = 'b',
    colour = 'c',
    ink = 'n',
    points = 'p',           ///< a number may take 16 bits
    optional_number = '?',  ///< taken only if the next token is a number
    optional_value = '*',
};

struct Word {
    std::string_view spelling;
    Role role = Role::command;
    std::string_view pulo;       ///< with `{}` for each argument
    std::string_view arguments;  ///< one `Meaning` for each
    int value = 0;

    bool is(std::string_view other) const { return spelling == other; }
};

/// Null if MPAGD has no such word. The spelling is in capitals.
const Word* find_word(std::string_view spelling);

/// A word that is known to exist.
const Word& word(std::string_view spelling);

std::vector<std::string> all_spellings();

inline constexpr int event_count = 21;
inline constexpr int last_sprite_type = 8;
inline constexpr int init_sprite_event = 9;
inline constexpr int fell_too_far_event = 15;

/// The names in `lib/classic` of the events from `init_sprite_event` on.
std::string_view event_name(int event);

/// The names in `lib/classic` of a type of block, and of a key.
std::string_view block_type_name(int type);
std::string_view key_name(int key);

}  // namespace pulo::agd
