// What a name means. A file sees its own private names, then the game's if it is part of the game, then the
// library's. Inside an actor, its names come before the top level's of the same side.
#pragma once

#include "front/check/context.hpp"

namespace pulo::front {

Symbol* find_type(const Context& context, std::string_view name);
/// A value, or else a type, from the nearest scope that has either. Locals are not symbols.
Symbol* find_symbol(const Context& context, std::string_view name);
/// Every value of that name that is in reach, hidden or not, the nearest first.
std::vector<Symbol*> find_values(const Context& context, std::string_view name);
/// Adds all of that name that the owner itself declares.
void add_own(const File& from, const Owner& owner, std::string_view name, std::vector<Symbol*>& found);
/// All of that name in an owner and in what it is built on, the root's first.
std::vector<Symbol*> find_all_inside(const File& from, const Owner& owner, std::string_view name);
Owner* find_member(const Context& context, const Owner& root, std::string_view name);
/// The members of that name, and the enums with a value of that name, from the nearest side that has any.
std::vector<Symbol*> find_loose(const Context& context, std::string_view name);
/// Whether a declaration of that name has already been reported as unreadable.
bool is_broken(const Context& context, std::string_view name);

/// Every value in reach but the locals, the nearest first.
std::vector<Symbol*> visible_values(const Context& context);
std::vector<Symbol*> visible_inside(const File& from, const Owner& owner);
std::vector<Symbol*> visible_types(const Context& context);

void report_twice(Program& program, const Symbol& later, const Symbol& earlier);

// Pieces of messages.

/// The guess, or if there is none, that a library may be missing.
std::string or_missing_use(const std::string& guess);
/// "'Hero'", or "the game" for the top level.
std::string describe_holder(const Owner* holder);
/// "; it belongs inside ...", for a setting or event that was written in the wrong place, or else "".
std::string where_it_belongs(const Program& program, std::string_view name);
/// The names between commas after `lead`, or "" if there are none.
std::string listed(std::string_view lead, const std::vector<std::string>& names);

template <class T>
std::vector<std::string> names_of(const std::vector<T*>& symbols) {
    std::vector<std::string> names;
    names.reserve(symbols.size());
    for (const Symbol* symbol : symbols) names.push_back(symbol->name);
    return names;
}

}  // namespace pulo::front
