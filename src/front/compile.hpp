// From a game's source to IR.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "base/target.hpp"
#include "front/catalogue.hpp"
#include "ir/ir.hpp"

namespace pulo::front {

struct Options {
    Target target = Target::host;
    Packer packer;  ///< may be empty
    /// Values for the library's settings, such as {"seed", 7}, that overrule the game's. Unknown names are ignored.
    std::map<std::string, std::int64_t, std::less<>> settings;
    /// Expressions in the game's scope. The nth becomes the exported function `condition_name(n)`, giving 0 or 1.
    std::vector<std::string> conditions;
    /// Lets the game's own files use assembly and raw memory, as drivers do. For tests.
    bool trusted = false;
};

std::string condition_name(std::size_t number);

/// How a tool should read one global. Ids of members and enums may change when the source does; their names do not.
struct Variable {
    enum class Format { unsigned_number, signed_number, fixed, truth, named, actor, address };

    /// "score", "shots.x" for a field of an array of records, or "Hero.rise" for an actor's, by its declaring actor.
    /// It is also the name of its global, unless the optimiser has dropped that.
    std::string name;
    Format format = Format::signed_number;
    std::vector<std::string> names;  ///< by value, if `named`
    bool in_game = false;            ///< declared by the game, not by a library
    std::optional<int> field_start;  ///< only an actor's has one: its starting value, or 0 if that is worked out
    std::vector<std::uint32_t>
        lengths;  ///< of the arrays that it lies in, the outermost first; an actor's slots are one
};

struct ActorKind {
    std::string name;
    std::vector<std::uint8_t> ids;              ///< the values of `Actor.kind` that are this kind, or built on it
    std::map<std::string, std::string> fields;  ///< "x" to the variable "Actor.x", which slots index
};

struct Compiled {
    ir::Module module;
    std::vector<Variable> variables;
    std::vector<ActorKind> actors;
};

/// Compiles the game whose first file is `main`. Gives nothing if there were errors.
std::optional<Compiled> compile(FileId main, const Options& options, Files& files, Sources& sources,
                                Diagnostics& diagnostics);

}  // namespace pulo::front
