// Everything that a game and its libraries declare. Declarations may come in any order, so each is worked out when
// it is first needed.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "base/diagnostics.hpp"
#include "front/compile.hpp"
#include "front/model/code.hpp"

namespace pulo::front {

struct Symbol;
using Scope = std::map<std::string, Symbol*, std::less<>>;

/// Types and values are named apart, so that `var level: level` can be written.
struct Names {
    Scope values;
    Scope types;
};

struct File {
    enum class Realm : std::uint8_t { game, library, packed };

    FileId id = FileId::none;
    Realm realm = Realm::library;
    bool trusted = false;  ///< may touch the machine
    syntax::Module module;
    Names privates;

    bool in_game() const { return realm == Realm::game; }
};

struct Symbol {
    enum class Progress : std::uint8_t { waiting, started, done };

    Symbol() = default;
    Symbol(const Symbol&) = delete;
    Symbol& operator=(const Symbol&) = delete;
    virtual ~Symbol() = default;

    template <class T>
    T* as() {
        return dynamic_cast<T*>(this);
    }

    std::string name;
    Span span;
    File* file = nullptr;
    const syntax::Declaration* source = nullptr;  ///< null if the compiler made it
    Owner* holder = nullptr;                      ///< the actor, family or member that it is declared in
    syntax::Modifiers modifiers;
    Progress progress = Progress::waiting;
    const Type* type = nullptr;  ///< of a function, its result
};

/// A variable, an actor's variable (an array by slot), a local array, or a constant table.
struct Global : Symbol {
    std::optional<Expression> initial;
    std::int64_t field_start = 0;  ///< what an actor's variable starts as, if that is a plain number
    bool constant = false;
    std::uint16_t alignment = 1;
    std::optional<std::uint16_t> at;
};

struct Constant : Symbol {
    Expression value;
};

struct Alias : Symbol {
    bool is_expanding = false;
};

/// An enum or a record.
struct NamedType : Symbol {};

struct Parameter {
    std::string name;
    const Local* local;
    std::optional<Expression> fallback;
};

/// A function, a handler, or an event, whose body calls its handlers.
struct Function : Symbol {
    std::vector<Parameter> parameters;  ///< `self` comes first, if it has a holder
    Block body;
    bool is_event = false;
    std::vector<Function*> handlers;
    Function* event = nullptr;  ///< that it handles
    std::vector<Expression> assembly;
    std::optional<std::uint16_t> at;
    std::uint8_t depth = 0;  ///< 0 unless it is in a cycle of calls and declares one
    std::optional<Span> local_array;

    bool is_external() const { return modifiers.host || modifiers.assembly; }
};

struct SettingSymbol : Symbol {
    std::map<const Owner*, std::optional<Expression>> values;  ///< empty while it is being worked out
    Global* table = nullptr;                                   ///< by id
};

/// A line that gives a setting its value.
struct Assignment {
    const syntax::Declaration* source;
    File* file;
    Owner* holder;  ///< null at the top level
};

/// Something with settings and handlers: a kind of actor, a member, the root of either, or the whole game.
struct Owner : Symbol {
    Owner* root = this;
    std::vector<Owner*> lineage;  ///< all that it is built on, in the order in which their handlers run, then itself
    std::unordered_set<const Owner*> bases;  ///< its lineage, but for the root and itself
    std::multimap<std::string, Symbol*, std::less<>> names;
    std::vector<SettingSymbol*> settings;
    std::vector<Global*> fields;
    std::multimap<std::string_view, Assignment> assignments;  ///< by the setting's name
    std::uint8_t id = 0;                                      ///< 0 if it is a root, or is not in use
    std::optional<Expression> label;                          ///< the text that stands for a nameless member
    Function* first_living = nullptr;
    bool is_incomplete = false;  ///< a base, or a member's line, was in error, and may hold what is missing

    // Of a root.
    const Type* member_type = nullptr;
    std::vector<Owner*> declared;
    std::vector<Owner*> members;  ///< those in use, by id

    bool is_actor() const { return type != nullptr && type->kind == Type::Kind::actor; }
    bool is_built_on(const Owner* base) const { return base == this || base == root || bases.contains(base); }
};

struct Program {
    Program(const Options& chosen, Sources& all_sources, Diagnostics& messages)
        : options(chosen), sources(all_sources), diagnostics(messages) {}

    template <class T>
    T* add(const std::string& name, Span span, File* file) {
        auto symbol = std::make_unique<T>();
        symbol->name = name;
        symbol->span = span;
        symbol->file = file;
        symbol->type = types.error;
        return static_cast<T*>(symbols.emplace_back(std::move(symbol)).get());
    }

    /// Every symbol of one sort, in the order of their making.
    template <class T>
    std::vector<T*> all() const {
        std::vector<T*> found;
        for (const auto& symbol : symbols) {
            if (T* one = symbol->as<T>()) found.push_back(one);
        }
        return found;
    }

    const Local* add_local(const Type* type, bool can_change = false) {
        return &locals.emplace_back(Local{type, can_change});
    }

    const Options& options;
    Sources& sources;
    Diagnostics& diagnostics;

    Types types;
    std::deque<File> files;
    std::vector<std::unique_ptr<Symbol>> symbols;
    std::deque<Local> locals;
    Names game_names;
    Names library_names;

    Owner* whole_game = nullptr;  ///< holds the top level's settings
    Owner* actors = nullptr;      ///< `Actor`
    Global* kinds = nullptr;      ///< `Actor.kind`
    Function* become = nullptr;
    Function* vacate = nullptr;  ///< `become(a, none)`
    Function* reset_game = nullptr;
    std::vector<Owner*> families;                                  ///< their roots, with `actors`
    std::multimap<std::string, Symbol*, std::less<>> loose_names;  ///< members, and enums by each of their values
    std::set<std::string, std::less<>> wanted;                     ///< the members that only the assets name
    bool members_are_final = false;
    std::map<std::vector<std::int64_t>, Global*> truth_tables;
    std::optional<std::u32string> font;

    std::set<std::pair<FileId, std::string>> unknown_names;  ///< that have been reported

    int depth = 0;          ///< of the checker's own recursion
    std::size_t steps = 0;  ///< expressions made so far
    int mistakes = 0;       ///< met so far, also those that were met before
    bool is_past_a_limit = false;
};

/// The members or kinds in use that are `base`, or are built on it.
std::vector<Owner*> members_built_on(const Owner& base);

/// The `main` of the game or of the libraries, if they have one.
Function* main_in(const Names& names);
/// Where the program starts: in its engine, or else in the game.
Function* find_main(const Program& program);

}  // namespace pulo::front
