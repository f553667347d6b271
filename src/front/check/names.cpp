#include "front/check/names.hpp"

#include <algorithm>

namespace pulo::front {
namespace {

std::string where(const Program& program, const Symbol& symbol) {
    if (symbol.source == nullptr) return "by Pulo itself";
    const Location at = program.sources.locate(symbol.span);
    return fmt::format("at line {} of {}", at.line, at.file);
}

std::vector<const Names*> scopes_of(const Context& context) {
    const Names* game = &context.program.game_names;
    const Names* library = &context.program.library_names;
    switch (context.file.realm) {
        case File::Realm::game: return {&context.file.privates, game, library};
        case File::Realm::packed: return {&context.file.privates, library, game};
        default: return {&context.file.privates, library};
    }
}

Symbol* find_in(const Scope& scope, std::string_view name) {
    const auto found = scope.find(name);
    return found != scope.end() ? found->second : nullptr;
}

bool can_see(const File& from, const Symbol& symbol) {
    if (symbol.modifiers.is_private) return symbol.file == &from;
    return from.realm != File::Realm::library || !symbol.file->in_game();
}

/// Keeps only the symbols of the file's own side, if it has any.
void prefer_own_side(const File& from, std::vector<Symbol*>& symbols) {
    const auto is_other_side = [&](const Symbol* symbol) { return symbol->file->in_game() != from.in_game(); };
    if (!std::all_of(symbols.begin(), symbols.end(), is_other_side)) std::erase_if(symbols, is_other_side);
}

void add_visible(const File& from, const std::multimap<std::string, Symbol*, std::less<>>& names, std::string_view name,
                 std::vector<Symbol*>& found) {
    for (auto [entry, end] = names.equal_range(name); entry != end; ++entry) {
        if (can_see(from, *entry->second)) found.push_back(entry->second);
    }
}

void add_scopes(const Context& context, Scope Names::*space, std::vector<Symbol*>& found) {
    for (const Names* names : scopes_of(context)) {
        for (const auto& entry : names->*space) found.push_back(entry.second);
    }
}

}  // namespace

Symbol* find_type(const Context& context, std::string_view name) {
    for (const Names* names : scopes_of(context)) {
        if (Symbol* type = find_in(names->types, name)) return type;
    }
    return nullptr;
}

Symbol* find_symbol(const Context& context, std::string_view name) {
    std::vector<Symbol*> inside;
    if (context.owner != nullptr) inside = find_all_inside(context.file, *context.owner, name);
    prefer_own_side(context.file, inside);
    for (const Names* names : scopes_of(context)) {
        const bool is_library = names == &context.program.library_names;
        if (!inside.empty() && (is_library || inside.back()->file->in_game() == context.file.in_game())) break;
        if (Symbol* value = find_in(names->values, name)) return value;
        if (Symbol* type = find_in(names->types, name)) return type;
    }
    return inside.empty() ? nullptr : inside.back();
}

std::vector<Symbol*> find_values(const Context& context, std::string_view name) {
    std::vector<Symbol*> found;
    if (context.owner != nullptr) found = find_all_inside(context.file, *context.owner, name);
    std::reverse(found.begin(), found.end());
    for (const Names* names : scopes_of(context)) {
        if (Symbol* value = find_in(names->values, name)) found.push_back(value);
    }
    return found;
}

void add_own(const File& from, const Owner& owner, std::string_view name, std::vector<Symbol*>& found) {
    add_visible(from, owner.names, name, found);
}

std::vector<Symbol*> find_all_inside(const File& from, const Owner& owner, std::string_view name) {
    std::vector<Symbol*> found;
    for (const Owner* ancestor : owner.lineage) add_own(from, *ancestor, name, found);
    return found;
}

Owner* find_member(const Context& context, const Owner& root, std::string_view name) {
    std::vector<Symbol*> found;
    add_visible(context.file, context.program.loose_names, name, found);
    constexpr std::size_t namesakes_per_value = 8;
    spend(context.program, found.size() / namesakes_per_value, root.span);
    std::erase_if(found, [&](Symbol* symbol) { return symbol->type != root.member_type; });
    prefer_own_side(context.file, found);
    return found.empty() ? nullptr : found.front()->as<Owner>();
}

std::vector<Symbol*> find_loose(const Context& context, std::string_view name) {
    std::vector<Symbol*> found;
    add_visible(context.file, context.program.loose_names, name, found);
    prefer_own_side(context.file, found);
    return found;
}

bool is_broken(const Context& context, std::string_view name) {
    Symbol* symbol = find_symbol(context, name);
    if (symbol == nullptr || symbol->as<Constant>() == nullptr || symbol->source == nullptr) return false;
    const std::optional<syntax::Expression>& value = symbol->source->binding.value;
    return !value || value->kind == syntax::Expression::Kind::invalid;
}

std::vector<Symbol*> visible_inside(const File& from, const Owner& owner) {
    std::vector<Symbol*> found;
    for (auto ancestor = owner.lineage.rbegin(); ancestor != owner.lineage.rend(); ++ancestor) {
        for (const auto& entry : (*ancestor)->names) {
            if (can_see(from, *entry.second)) found.push_back(entry.second);
        }
    }
    return found;
}

std::vector<Symbol*> visible_values(const Context& context) {
    std::vector<Symbol*> found;
    if (context.owner != nullptr) found = visible_inside(context.file, *context.owner);
    add_scopes(context, &Names::values, found);
    return found;
}

std::vector<Symbol*> visible_types(const Context& context) {
    std::vector<Symbol*> found;
    add_scopes(context, &Names::types, found);
    return found;
}

void report_twice(Program& program, const Symbol& later, const Symbol& earlier) {
    program.diagnostics.error(later.span, "'{}' is already declared, {}; give this one another name", later.name,
                              where(program, earlier));
}

std::string or_missing_use(const std::string& guess) { return guess.empty() ? "; is a 'use' line missing?" : guess; }

std::string describe_holder(const Owner* holder) { return holder != nullptr ? "'" + holder->name + "'" : "the game"; }

std::string where_it_belongs(const Program& program, std::string_view name) {
    for (const auto& symbol : program.symbols) {
        if (symbol->name != name || symbol->source == nullptr || symbol->modifiers.is_private) continue;
        const syntax::Declaration::Kind sort = symbol->source->kind;
        if (sort != syntax::Declaration::Kind::setting && sort != syntax::Declaration::Kind::event) continue;
        const Owner* holder = symbol->holder;
        if (holder == nullptr) return "; it belongs at the top level, outside all { }";
        if (holder->is_actor() && holder != holder->root)
            return fmt::format("; it belongs inside an actor that says 'is {}'", holder->name);
        return "; it belongs inside " + describe(*holder->type);
    }
    return "";
}

std::string listed(std::string_view lead, const std::vector<std::string>& names) {
    std::string list;
    for (const std::string& name : names) {
        if (name.empty()) continue;
        list += list.empty() ? lead : ", ";
        list += name;
    }
    return list;
}

}  // namespace pulo::front
