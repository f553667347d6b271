// What the compiler tells the asset packers, and what it wants back.
//
// The compiler knows nothing of pictures, maps or music. A library declares families with settings, a game declares
// members of them, and a packer turns those into Pulo text (constants and tables) that joins the library.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/sources.hpp"

namespace pulo::front {

/// A setting's value.
struct Setting {
    /// Where it was written. Paths start from this file, which is in `lib/` if its path starts with `library_prefix`.
    Span span;
    bool given = false;          ///< false if it is the library's default
    std::int64_t number = 0;     ///< a number (a `fixed` in 256ths), a truth value, or the id of an enum or member
    std::string text;            ///< a text in UTF-8, or the name of an enum's value or of a member
    std::string family;          ///< of a member; "actor" for a kind of actor
    std::vector<Setting> items;  ///< of a list or record; a legend alternates texts and members
    std::vector<Span> lines;     ///< of a """ text: where each of its lines stands
};

using Settings = std::map<std::string, Setting, std::less<>>;

inline constexpr std::string_view library_prefix = "<lib>/";

/// A variable of an actor that a map may set. In packed text it is `Owner(actor).name`.
struct Field {
    std::string name;
    std::string owner;
    std::string type;                 ///< as source text spells it
    std::vector<std::string> values;  ///< of an enum
};

struct Member {
    std::string name;  ///< empty if a text stood for it, as in `sprite "cat.png"`
    Span span;
    std::uint8_t id = 0;  ///< its value when the game runs: its place in the family, from 1 (0 is `none`)
    Settings settings;    ///< all that it has, with inherited ones and defaults
    std::vector<Field> fields;
};

struct Catalogue {
    Settings settings;  ///< the game's own, such as `title`
    /// Every family that the loaded libraries declare, and "actor", with the members that are in use.
    std::map<std::string, std::vector<Member>, std::less<>> families;
    /// Every character in a text or character literal, but for maps and file names, in order: what the game may print.
    std::u32string characters;
    /// Every name that an expression in the game's own files mentions.
    std::set<std::string, std::less<>> names;
    /// The names of the libraries' members, other than actors, that are not in use.
    std::set<std::string, std::less<>> spare;
};

struct Packed {
    /// Declarations for the library's scope. They may also use the game's names, where the library has no such name.
    std::string source;
    /// The characters that can be printed. If given, any other in a text that the running game holds is an error.
    std::optional<std::u32string> font;
    /// Spare members that the assets name. If there are any, this answer and its messages are dropped, and the game is
    /// compiled once more, as if it mentioned them.
    std::set<std::string, std::less<>> wanted;
};

/// Runs even if a setting was in error (it then has its default), so that one run reports all mistakes.
using Packer = std::function<Packed(const Catalogue&)>;

}  // namespace pulo::front
