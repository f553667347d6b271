// Names and `subject.name`, as values.
#include "base/text.hpp"
#include "front/check/actors.hpp"
#include "front/check/conversions.hpp"
#include "front/check/expressions.hpp"
#include "front/check/names.hpp"
#include "front/check/resolve.hpp"
#include "front/check/settings.hpp"
#include "syntax/habits.hpp"

namespace pulo::front {
namespace {

using Source = syntax::Expression;

/// The value of an enum, or the member of a family, with this name.
std::optional<Expression> value_in_type(Context& context, const Type& type, const Source& name) {
    for (std::size_t n = 0; n < type.values.size(); ++n) {
        if (type.values[n] == name.text) return make::number(&type, static_cast<std::int64_t>(n), name.span);
    }
    Owner* member = type.kind == Type::Kind::member ? find_member(context, *type.owner, name.text) : nullptr;
    if (member == nullptr) return std::nullopt;
    return make::member(member, name.span);
}

std::vector<std::string> names_in_type(const Type& type) {
    if (type.kind == Type::Kind::member) return names_of(type.owner->declared);
    std::vector<std::string> names = type.values;
    for (const Type::Field& field : type.fields) names.push_back(field.name);
    if (type.element != nullptr) names = {"length"};
    return names;
}

std::optional<Expression> loose_value(Context& context, const Source& name) {
    const std::vector<Symbol*> found = find_loose(context, name.text);
    if (found.empty()) return std::nullopt;
    for (Symbol* symbol : found) {
        if (!resolve(context.program, *symbol, name.span) || symbol->type->is_error())
            return context.invalid(name.span);
    }
    if (found.front()->type == found.back()->type) return value_in_type(context, *found[0]->type, name);
    return context.fail(name.span, "'{0}' could be {1}.{0} or {2}.{0}; write which", name.text,
                        found.front()->type->name, found.back()->type->name);
}

Expression expand_alias(Context& outer, Alias& alias, std::optional<Expression> subject, const Type* hint, Span span) {
    if (alias.is_expanding)
        return outer.fail(span, "'{}' cannot be worked out, because it depends on itself", alias.name);
    Context context(outer.program, alias);
    const auto expand = [&](std::optional<Expression> self) {
        context.self = std::move(self);
        const syntax::Binding& binding = alias.source->binding;
        return binding.value && !binding.type ? check_expression(context, *binding.value, hint)
                                              : check_initial(context, binding);
    };
    alias.is_expanding = true;
    Expression value = subject && has_effects(*subject) ? make::with(outer.program, std::move(*subject), expand)
                                                        : expand(std::move(subject));
    alias.is_expanding = false;
    return value;
}

Expression use_type(Context& context, Symbol& symbol, Span span) {
    auto* owner = symbol.as<Owner>();
    if (owner != nullptr && owner->is_actor()) return make::member(owner, span);
    return context.fail(span, "'{}' is a type, but a value is needed here", symbol.name);
}

Expression use_inner_symbol(Context& context, Symbol& symbol, Subject subject, const Type* hint, Span span) {
    Program& program = context.program;
    if (auto* setting = symbol.as<SettingSymbol>())
        return read_setting(context, *setting, std::move(subject.value), *subject.owner, span);
    if (auto* alias = symbol.as<Alias>()) return expand_alias(context, *alias, std::move(subject.value), hint, span);
    Expression actor = coerce(context, std::move(subject.value), symbol.holder->type);
    if (actor.is_error() || symbol.type->is_error()) return context.invalid(span);
    return make::element(program, make::global(symbol.as<Global>(), span), std::move(actor));
}

Expression use_symbol(Context& context, Symbol& symbol, std::optional<Subject> subject, const Type* hint, Span span) {
    Program& program = context.program;
    if (!resolve(program, symbol, span)) return context.invalid(span);
    if (auto* constant = symbol.as<Constant>()) return constant->value;
    if (auto* function = symbol.as<Function>()) {
        if (function->source == nullptr || function->source->has_parentheses || function->is_event) {
            return context.fail(span, "'{0}' is a function; to use it, write {0}({1})", symbol.name,
                                function->source != nullptr && function->source->parameters.empty() ? "" : "...");
        }
        return call_function(context, *function, subject ? std::optional(std::move(subject->value)) : std::nullopt, {},
                             span);
    }
    if (symbol.holder != nullptr) {
        if (!subject && !context.self) {
            return context.fail(span, "'{}' can differ from one {} to the next, but a constant is needed here",
                                symbol.name, symbol.holder->name);
        }
        return use_inner_symbol(context, symbol, subject ? std::move(*subject) : Subject{*context.self, context.owner},
                                hint, span);
    }
    if (symbol.type == context.types.legend) return context.fail(span, "only the asset packers can read a legend");
    if (auto* setting = symbol.as<SettingSymbol>()) return setting_value(program, *setting, *program.whole_game, span);
    if (auto* alias = symbol.as<Alias>()) return expand_alias(context, *alias, std::nullopt, hint, span);
    if (auto* global = symbol.as<Global>()) return make::global(global, span);
    return use_type(context, symbol, span);
}

/// `Mood.calm`, `tile.wall` and `tile.count`.
std::optional<Expression> check_type_member(Context& context, const Source& source) {
    const Source& left = source.operands[0];
    if (left.kind != Source::Kind::name || context.find_local(left.text) != nullptr) return std::nullopt;
    Symbol* symbol = find_symbol(context, left.text);
    if (symbol == nullptr || symbol != find_type(context, left.text) || symbol->type->kind == Type::Kind::actor)
        return std::nullopt;
    const Type* type = type_named(context, {left.text, left.span});
    if (type->is_error()) return context.invalid(source.span);
    if (type->kind == Type::Kind::member && source.text == "count") {
        if (!context.program.members_are_final)
            return context.fail(source.span, "a setting cannot depend on this count");
        return make::number(context.types.plain, static_cast<std::int64_t>(type->owner->members.size()), source.span);
    }
    if (std::optional<Expression> value = value_in_type(context, *type, source)) return value;
    return context.fail(source.span, "there is no {} called '{}'{}", type->name, source.text,
                        did_you_mean(source.text, names_in_type(*type)));
}

/// "; it belongs to 'Walker'", for a name that only some other actor has.
std::string other_holder(const Context& context, const std::string& name) {
    for (const Owner* actor : context.program.actors->declared) {
        const std::vector<Symbol*> found = find_all_inside(context.file, *actor, name);
        if (found.empty()) continue;
        const Owner* holder = found[0]->holder;
        if (holder == holder->root) return fmt::format("; say which actor's, as in: Hero.{}", name);
        return fmt::format("; only {} has that", describe(*holder->type));
    }
    return "";
}

/// As in `sprite cat.png`.
bool looks_like_a_file(const Context& context, const Source& member, const Type* hint) {
    const Source& left = member.operands[0];
    if (hint == nullptr || left.kind != Source::Kind::name) return false;
    if (hint != context.types.text && (hint->kind != Type::Kind::member || hint->owner->is_actor())) return false;
    return context.function == nullptr && context.find_local(left.text) == nullptr &&
           find_symbol(context, left.text) == nullptr && find_loose(context, left.text).empty();
}

/// The game's names hide a library's, even inside an actor, where nobody expects that of `x`.
void warn_if_it_hides_a_field(const Context& context, Symbol& symbol) {
    if (context.owner == nullptr || symbol.holder != nullptr || symbol.as<Global>() == nullptr) return;
    for (Symbol* hidden : find_all_inside(context.file, *context.owner, symbol.name)) {
        if (hidden->as<Global>() == nullptr) continue;
        context.warn(symbol.span, "this hides the '{0}' that {1} has, even inside the actor; give it another name",
                     symbol.name, describe(*hidden->holder->type));
    }
}

}  // namespace

Expression unknown_name(Context& context, const Source& source, const Type* hint, std::string_view declaration) {
    if (context.owner != nullptr && context.owner->is_incomplete) return context.invalid(source.span);
    if (!context.program.unknown_names.emplace(context.file.id, source.text).second)
        return context.invalid(source.span);
    std::vector<std::string> known =
        hint != nullptr && hint->is_scalar() ? names_in_type(*hint) : std::vector<std::string>();
    for (const LocalName& local : context.locals) known.push_back(local.name);
    for (const Symbol* symbol : visible_values(context)) known.push_back(symbol->name);
    for (const Symbol* symbol : visible_types(context)) known.push_back(symbol->name);
    for (const std::string& name : builtin_names()) known.push_back(name);
    for (const auto& loose : context.program.loose_names) known.push_back(loose.first);
    known.insert(known.end(), {"true", "false", "none", "self"});
    std::string advice = other_holder(context, source.text);
    if (advice.empty()) advice = syntax::suggest_in_code(source.text, known);
    if (advice.empty() && hint != nullptr && hint->is_scalar()) advice = listed("; choose from ", names_in_type(*hint));
    if (advice.empty() && hint == context.types.text) advice = "; a text goes in double quotes";
    if (advice.empty() && !declaration.empty()) {
        advice = fmt::format("; if it is new, declare it with '{}'", declaration);
    }
    return context.fail(source.span, "nothing here is called '{}'{}", source.text, advice);
}

Expression check_name(Context& context, const Source& source, const Type* hint) {
    const LocalName* local = context.find_local(source.text);
    if (hint != nullptr && (local == nullptr || local->value.type != hint)) {
        if (std::optional<Expression> value = value_in_type(context, *hint, source)) return *value;
    }
    if (local != nullptr) return local->value;
    if (Symbol* symbol = find_symbol(context, source.text)) {
        warn_if_it_hides_a_field(context, *symbol);
        if (symbol == context.program.actors && hint == context.program.actors->member_type) {
            context.warn(source.span, "as a kind, 'Actor' is the same as 'none'; to visit all, write: for a in Actor");
        }
        return use_symbol(context, *symbol, std::nullopt, hint, source.span);
    }
    if (std::optional<Expression> value = loose_value(context, source)) return *value;
    if (std::optional<Expression> value = check_builtin_value(context, source)) return *value;
    const char* declaration = context.function != nullptr ? "var" : "const";
    return unknown_name(context, source, hint, hint == nullptr || hint->is_number() ? declaration : "");
}

Subject check_subject(Context& context, const Source& source) {
    Expression value = check_expression(context, source);
    Owner* owner = value.owner != nullptr ? value.owner : value.type->owner;
    if (source.kind == Source::Kind::self && context.self) owner = context.owner;
    return {std::move(value), owner};
}

Symbol* find_in_subject(Context& context, const Subject& subject, const Source& member) {
    const Type& type = *subject.value.type;
    const Owner* owner = subject.owner;
    std::vector<Symbol*> found =
        owner != nullptr ? find_all_inside(context.file, *owner, member.text) : std::vector<Symbol*>();
    if (!found.empty()) return found.back();
    if (type.is_error() || (owner != nullptr && owner->is_incomplete)) return nullptr;
    std::string advice = owner != nullptr && owner->is_actor() ? other_holder(context, member.text) : "";
    if (advice.empty()) {
        advice = syntax::suggest(
            member.text, owner != nullptr ? names_of(visible_inside(context.file, *owner)) : names_in_type(type));
    }
    context.fail(member.span, "{} has no '{}'{}", describe(owner != nullptr ? *owner->type : type), member.text,
                 advice);
    return nullptr;
}

Expression check_member(Context& context, const Source& source, const Type* hint) {
    if (std::optional<Expression> value = check_type_member(context, source)) return *value;
    if (looks_like_a_file(context, source, hint))
        return context.fail(source.span, "a file's name goes in double quotes");
    Subject subject = check_subject(context, source.operands[0]);
    const Type& type = *subject.value.type;
    if (type.kind == Type::Kind::array && source.text == "length")
        return make::number(context.types.plain, type.length, source.span);
    for (std::size_t n = type.kind == Type::Kind::view ? 1 : 0; n < type.fields.size(); ++n) {
        if (type.fields[n].name == source.text)
            return make::field(make::stored(context.program, std::move(subject.value)), n);
    }
    Symbol* symbol = find_in_subject(context, subject, source);
    return symbol != nullptr ? use_symbol(context, *symbol, std::move(subject), hint, source.span)
                             : context.invalid(source.span);
}

Expression check_legend(Context& context, const Source& source) {
    Expression legend = make::node(Expression::Kind::list, context.types.legend, source.span);
    for (std::size_t n = 0; n < source.operands.size(); n += 2) {
        const Source& name = source.operands[n + 1];
        std::optional<Expression> meaning;
        for (Symbol* symbol : find_loose(context, name.text)) {
            // A tile and its picture often share a name, and a map is not made of pictures.
            auto* member = symbol->as<Owner>();
            if (member != nullptr && (!meaning || member->root->name == "tile"))
                meaning = make::member(member, name.span);
        }
        Symbol* actor = find_type(context, name.text);
        if (!meaning || (actor != nullptr && actor->type->kind == Type::Kind::actor))
            meaning = check_expression(context, name);
        if (meaning->owner == nullptr && meaning->type != context.types.none && !meaning->is_error()) {
            meaning = context.fail(name.span, "'{}' cannot stand in a map; name an actor or a tile", name.text);
        }
        legend.operands.push_back(check_expression(context, source.operands[n]));
        legend.operands.push_back(meaning->is_error() ? make::number(context.types.none, 0, name.span)
                                                      : std::move(*meaning));
    }
    return legend;
}

}  // namespace pulo::front
