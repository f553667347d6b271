#include "front/check/declare.hpp"

#include <algorithm>

#include "front/check/connect.hpp"
#include "front/check/names.hpp"
#include "syntax/habits.hpp"

namespace pulo::front {
namespace {

using Declares = syntax::Declaration::Kind;

constexpr std::size_t most_members = 255;
constexpr std::size_t most_families = 255;
constexpr std::size_t most_symbols = 50'000;

Owner* add_root(Program& program, const syntax::Name& name, const std::string& type_name, File& file) {
    auto* root = program.add<Owner>(name.text, name.span, &file);
    root->member_type = root->type = program.types.add({.kind = Type::Kind::member, .name = type_name, .owner = root});
    root->lineage = {root};
    root->progress = Symbol::Progress::done;
    program.families.push_back(root);
    return root;
}

const Type* add_actor_type(Program& program, Owner* actor) {
    return program.types.add({.kind = Type::Kind::actor, .name = actor->name, .owner = actor});
}

void report_too_many(Program& program, const Owner& member) {
    const std::string what = member.root->is_actor() ? "kinds of actor" : "of '" + member.root->name + "'";
    give_up(program, member.span, fmt::format("a game can have at most {} {}", most_members, what));
}

class Declarer {
public:
    Declarer(Program& program, File& file) : program_(program), file_(file) {}

    /// Families come first, so that their members can stand in any file.
    void declare_families() {
        for (const syntax::Declaration& source : file_.module.declarations) {
            if (source.kind != Declares::family || !has_room(source)) continue;
            const auto earlier = shared().types.find(source.name().text);
            if (earlier != shared().types.end() && earlier->second->as<Owner>() != nullptr) continue;
            if (program_.families.size() > most_families) {
                return give_up(program_, source.name().span,
                               fmt::format("a game can have at most {} families", most_families));
            }
            Owner* root = add_root(program_, source.name(), source.name().text, file_);
            root->source = &source;
            enter(shared().types, root);
        }
    }

    void declare_all() {
        for (const syntax::Declaration& source : file_.module.declarations) declare(source, nullptr);
    }

private:
    Names& shared() { return file_.in_game() ? program_.game_names : program_.library_names; }

    template <class T>
    T* add(const syntax::Declaration& source, Owner* holder) {
        T* symbol = program_.add<T>(source.name().text, source.name().span, &file_);
        symbol->source = &source;
        symbol->holder = holder;
        symbol->modifiers = source.modifiers;
        return symbol;
    }

    bool has_room(const syntax::Declaration& source) {
        if (program_.symbols.size() >= most_symbols) {
            give_up(program_, source.name().span, fmt::format("a game can have at most {} declarations", most_symbols));
        }
        return !has_given_up(program_);
    }

    /// The game's own are all in use, so too many are refused before any work is done on them.
    void join(Owner& root, Owner& member) {
        member.root = &root;
        root.declared.push_back(&member);
        const auto is_games = [](const Owner* one) { return one->file->in_game(); };
        if (static_cast<std::size_t>(std::count_if(root.declared.begin(), root.declared.end(), is_games)) >
            most_members) {
            report_too_many(program_, member);
        }
    }

    void enter(Scope& scope, Symbol* symbol) {
        const auto [entry, is_new] = scope.emplace(symbol->name, symbol);
        if (!is_new) report_twice(program_, *symbol, *entry->second);
    }

    template <class T>
    T* add_named(const syntax::Declaration& source, Owner* holder, Scope Names::*space = &Names::values) {
        T* symbol = add<T>(source, holder);
        if (holder != nullptr) {
            holder->names.emplace(symbol->name, symbol);
        } else {
            enter((source.modifiers.is_private ? file_.privates : shared()).*space, symbol);
        }
        return symbol;
    }

    void declare(const syntax::Declaration& source, Owner* holder) {
        if (!has_room(source)) return;
        Owner& settings_holder = holder != nullptr ? *holder : *program_.whole_game;
        switch (source.kind) {
            case Declares::invalid:
                if (holder != nullptr && !holder->is_actor()) holder->is_incomplete = true;
                return;
            case Declares::constant: add_named<Constant>(source, holder); return;
            case Declares::alias: add_named<Alias>(source, holder); return;
            case Declares::variable: return declare_variable(source, holder);
            case Declares::function: add_named<Function>(source, holder); return;
            case Declares::event: add_named<Function>(source, holder)->is_event = true; return;
            case Declares::handler: add<Function>(source, holder); return;
            case Declares::setting: return settings_holder.settings.push_back(add_named<SettingSymbol>(source, holder));
            case Declares::assignment:
                settings_holder.assignments.emplace(source.name().text, Assignment{&source, &file_, holder});
                return;
            default: break;
        }
        // What seems a member of an unknown family starts with a mistyped keyword, wherever it stands.
        const bool is_mistyped =
            source.kind == Declares::member && find_type({program_, file_}, source.family.text) == nullptr;
        if (holder == nullptr || is_mistyped) return declare_top_level(source);
        const Span span = source.kind == Declares::requirement ? source.values[0].span : source.name().span;
        program_.diagnostics.error(span, "this cannot stand inside '{}'; move it to the top level", holder->name);
    }

    void declare_variable(const syntax::Declaration& source, Owner* holder) {
        if (holder != nullptr && !holder->is_actor()) {
            program_.diagnostics.error(source.name().span,
                                       "only an actor can hold a variable; move this to the top level");
            return declare_variable(source, nullptr);
        }
        auto* variable = add_named<Global>(source, holder);
        if (holder != nullptr) holder->fields.push_back(variable);
    }

    void declare_top_level(const syntax::Declaration& source) {
        switch (source.kind) {
            case Declares::enumeration: {
                Symbol* type = add_named<NamedType>(source, nullptr, &Names::types);
                for (const syntax::Name& value : source.names) program_.loose_names.emplace(value.text, type);
                return;
            }
            case Declares::record: add_named<NamedType>(source, nullptr, &Names::types); return;
            case Declares::actor: return declare_inner(source, declare_actor(source));
            case Declares::family: return declare_inner(source, shared().types[source.name().text]->as<Owner>());
            case Declares::member: return declare_inner(source, declare_member(source));
            default: return;
        }
    }

    void declare_inner(const syntax::Declaration& source, Owner* holder) {
        if (holder == nullptr) return;
        if (holder == holder->root && !source.names.empty()) {
            program_.diagnostics.error(source.names[0].span, "'{}' cannot be built on anything", holder->name);
        }
        for (const syntax::Declaration& inner : source.inner) declare(inner, holder);
    }

    Owner* declare_actor(const syntax::Declaration& source) {
        if (source.name().text == program_.actors->name) return program_.actors;
        auto* actor = add_named<Owner>(source, nullptr, &Names::types);
        actor->type = add_actor_type(program_, actor);
        join(*program_.actors, *actor);
        return actor;
    }

    Owner* declare_member(const syntax::Declaration& source) {
        const Context context(program_, file_);
        Symbol* family = find_type(context, source.family.text);
        Owner* root = family != nullptr ? family->as<Owner>() : nullptr;
        if (root == nullptr || root->is_actor()) {
            std::vector<std::string> known{"actor", "function", "on", "enum", "record", "family"};
            for (const Owner* other : program_.families) known.push_back(other->is_actor() ? "actor" : other->name);
            const std::string guess = syntax::suggest(source.family.text, known);
            context.fail(source.family.span, "'{}' cannot start a declaration{}", source.family.text,
                         or_missing_use(guess));
            auto* broken = add<Constant>(source, nullptr);
            broken->value = context.invalid(broken->span);
            broken->progress = Symbol::Progress::done;
            shared().values.emplace(broken->name, broken);
            return nullptr;
        }
        auto* member = add<Owner>(source, nullptr);
        member->type = root->member_type;
        const Owner* earlier = find_member(context, *root, member->name);
        if (earlier != nullptr && earlier->file->in_game() == file_.in_game())
            report_twice(program_, *member, *earlier);
        join(*root, *member);
        program_.loose_names.emplace(member->name, member);
        return member;
    }

    Program& program_;
    File& file_;
};

}  // namespace

Function* add_function(Program& program, const std::string& name, Owner* holder, const Type* result) {
    auto* function = program.add<Function>(name, holder != nullptr ? holder->span : Span{}, program.actors->file);
    function->holder = holder;
    function->type = result;
    function->progress = Symbol::Progress::done;
    if (holder != nullptr) function->parameters.push_back({"self", program.add_local(holder->type)});
    return function;
}

void declare_builtins(Program& program, File& core) {
    const Span span{core.id};
    program.whole_game = program.add<Owner>("the game", span, &core);
    program.whole_game->lineage = {program.whole_game};
    program.whole_game->progress = Symbol::Progress::done;

    Owner* actors = program.actors = add_root(program, {"Actor", span}, "kind", core);
    actors->type = add_actor_type(program, actors);
    program.library_names.types.emplace(actors->name, actors);

    program.kinds = program.add<Global>("kind", span, &core);
    program.kinds->holder = actors;
    actors->names.emplace(program.kinds->name, program.kinds);

    program.reset_game = add_function(program, "reset_game_variables", nullptr, program.types.nothing);
    program.library_names.values.emplace(program.reset_game->name, program.reset_game);
    program.vacate = add_function(program, "vacate", actors, program.types.nothing);
    program.become = add_function(program, "become", actors, program.types.nothing);
    program.become->parameters.push_back({"kind", program.add_local(actors->member_type)});
}

void declare_files(Program& program, std::size_t first) {
    const std::size_t first_symbol = program.symbols.size();
    for (std::size_t n = first; n < program.files.size(); ++n) Declarer(program, program.files[n]).declare_families();
    for (std::size_t n = first; n < program.files.size(); ++n) Declarer(program, program.files[n]).declare_all();
    connect_declarations(program, first_symbol);
}

void enrol(Program& program, Owner& member) {
    std::vector<Owner*>& members = member.root->members;
    if (members.size() == most_members) return report_too_many(program, member);
    members.push_back(&member);
    member.id = static_cast<std::uint8_t>(members.size());
}

void number_members(Program& program) {
    const auto is_mentioned = [&](const Owner& owner) {
        if (!owner.is_actor() && program.wanted.contains(owner.name)) return true;
        return std::any_of(program.files.begin(), program.files.end(), [&](const File& file) {
            return (owner.is_actor() ? file.module.values : file.module.names).contains(owner.name);
        });
    };
    for (const Owner* root : program.families) {
        for (Owner* owner : root->declared) {
            if (owner->file->in_game()) enrol(program, *owner);
        }
        for (Owner* owner : root->declared) {
            if (!owner->file->in_game() && is_mentioned(*owner)) enrol(program, *owner);
        }
    }
}

}  // namespace pulo::front
