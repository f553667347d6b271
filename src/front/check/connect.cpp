#include "front/check/connect.hpp"

#include "base/text.hpp"
#include "front/check/names.hpp"
#include "syntax/habits.hpp"

namespace pulo::front {
namespace {

Owner* find_base(const Context& context, const Owner& owner, const syntax::Name& name) {
    Symbol* found = owner.is_actor() ? find_type(context, name.text) : find_member(context, *owner.root, name.text);
    Owner* base = found != nullptr ? found->as<Owner>() : nullptr;
    if (base != nullptr && base->root == owner.root) return base;
    if (is_broken(context, name.text)) return nullptr;
    const std::string guess = did_you_mean(name.text, names_of(owner.root->declared));
    context.fail(name.span, "there is no {} '{}' to build on{}", owner.is_actor() ? "actor or kit" : owner.root->name,
                 name.text, or_missing_use(guess));
    return nullptr;
}

void trace_lineage(Program& program, Owner& owner) {
    if (owner.progress != Symbol::Progress::waiting) return;
    owner.progress = Symbol::Progress::started;
    const Context context(program, owner);
    const Descent descent(program, owner.span);
    owner.lineage = {owner.root};
    for (const syntax::Name& name : owner.source->names) {
        Owner* base = descent.allowed() ? find_base(context, owner, name) : nullptr;
        if (base == nullptr) {
            owner.is_incomplete = true;
        } else if (base->progress == Symbol::Progress::started) {
            context.fail(name.span, "'{}' cannot be built on '{}', which is built on it", owner.name, base->name);
        } else {
            trace_lineage(program, *base);
            spend(program, base->lineage.size(), name.span);
            owner.is_incomplete |= base->is_incomplete;
            for (Owner* ancestor : base->lineage) {
                if (ancestor != owner.root && owner.bases.insert(ancestor).second) owner.lineage.push_back(ancestor);
            }
        }
    }
    owner.lineage.push_back(&owner);
    owner.progress = Symbol::Progress::done;
}

/// What an inherited name is, and what somebody who declares it again may have wanted.
std::string how_to_use(Symbol& inherited) {
    const std::string& holder = inherited.holder->name;
    if (inherited.as<SettingSymbol>() != nullptr) {
        return fmt::format("a setting of '{}'; to set it, write just: {} VALUE", holder, inherited.name);
    }
    if (inherited.as<Global>() != nullptr) {
        return fmt::format("already a variable of '{}'; set it in a handler, or give this one another name", holder);
    }
    const Function* function = inherited.as<Function>();
    if (function == nullptr || !function->is_event) return "";
    return fmt::format("an event of '{}'; to handle it, write: on {} {{ }}", holder, inherited.name);
}

/// Nothing is overridden, so a name that is declared again is a mistake, and most often a setting's.
void check_redeclared(Program& program, Symbol& symbol) {
    for (Symbol* other : find_all_inside(*symbol.file, *symbol.holder, symbol.name)) {
        if (other == &symbol) return;
        if (const std::string use = how_to_use(*other); other->holder != symbol.holder && !use.empty()) {
            return program.diagnostics.error(symbol.span, "'{}' is {}", symbol.name, use);
        }
        if (other->file->in_game() == symbol.file->in_game() || other->holder != symbol.holder) {
            return report_twice(program, symbol, *other);
        }
    }
}

void attach_handler(Program& program, Function& handler) {
    const Context context(program, handler);
    const auto as_event = [&](Symbol* symbol) {
        auto* event = symbol->as<Function>();
        const bool fits =
            event != nullptr && event->is_event && (event->holder == nullptr) == (handler.holder == nullptr);
        return fits ? event : nullptr;
    };
    for (Symbol* symbol : find_values(context, handler.name)) {
        handler.event = as_event(symbol);
        if (handler.event != nullptr) return handler.event->handlers.push_back(&handler);
    }
    if (handler.holder != nullptr && handler.holder->is_incomplete) return;

    std::vector<Symbol*> events = visible_values(context);
    std::erase_if(events, [&](Symbol* symbol) { return as_event(symbol) == nullptr; });
    std::string advice = syntax::suggest(handler.name, names_of(events));
    if (advice.empty()) advice = where_it_belongs(program, handler.name);
    if (advice.empty()) advice = listed("; its events are ", names_of(events));
    context.fail(handler.span, "{} has no event '{}'{}", describe_holder(handler.holder), handler.name,
                 or_missing_use(advice));
}

}  // namespace

void connect_declarations(Program& program, std::size_t first_symbol) {
    for (Owner* owner : program.all<Owner>()) trace_lineage(program, *owner);
    for (std::size_t n = first_symbol; n < program.symbols.size() && !has_given_up(program); ++n) {
        Symbol& symbol = *program.symbols[n];
        if (symbol.source->kind == syntax::Declaration::Kind::handler) {
            attach_handler(program, *symbol.as<Function>());
        } else if (symbol.holder != nullptr) {
            check_redeclared(program, symbol);
        }
    }
}

}  // namespace pulo::front
