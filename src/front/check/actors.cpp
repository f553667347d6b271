#include "front/check/actors.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "front/check/conversions.hpp"
#include "front/check/declare.hpp"
#include "front/check/names.hpp"
#include "front/check/resolve.hpp"

namespace pulo::front {
namespace {

using Handlers = std::vector<Function*>;

Global* truth_table(Program& program, const Owner& root, const std::vector<Owner*>& chosen, Span span) {
    std::vector<std::int64_t> truths(root.members.size() + 1);
    for (const Owner* owner : chosen) truths[owner->id] = 1;
    Global*& table = program.truth_tables[truths];
    if (table == nullptr) {
        const Type* type = program.types.array_of(program.types.truth, static_cast<std::uint32_t>(truths.size()));
        Expression list = make::node(Expression::Kind::list, type, span);
        for (const std::int64_t truth : truths) list.operands.push_back(make::number(type->element, truth, span));
        table = make::stored(program, std::move(list), "is_" + root.name).global;
    }
    return table;
}

/// Whether the subject is one of these, which are in the order of their ids.
Expression is_among(Program& program, Expression subject, const std::vector<Owner*>& chosen) {
    const Types& types = program.types;
    const Owner& root = *subject.type->owner->root;
    const Span span = subject.span;
    if (chosen.empty() && !has_effects(subject)) return make::number(types.truth, 0, span);
    Expression id = make::convert(id_of(program, std::move(subject)), types.u8);
    const auto compare = [&](Operator op, Expression left, std::size_t right) {
        return make::binary(types, op, std::move(left), make::number(types.u8, static_cast<std::int64_t>(right), span));
    };
    if (chosen.size() == root.members.size()) return compare(Operator::not_equal, std::move(id), 0);
    if (chosen.size() == 1) return compare(Operator::equal, std::move(id), chosen[0]->id);
    if (!chosen.empty() && chosen.front()->id + chosen.size() == chosen.back()->id + 1U) {
        return compare(Operator::less, compare(Operator::subtract, std::move(id), chosen[0]->id), chosen.size());
    }
    return make::element(program, make::global(truth_table(program, root, chosen, span), span), std::move(id));
}

Handlers handlers_for(const Function& event, const Owner& owner) {
    Handlers found;
    for (const Owner* ancestor : owner.lineage) {
        std::copy_if(event.handlers.begin(), event.handlers.end(), std::back_inserter(found),
                     [&](const Function* handler) { return handler->holder == ancestor; });
    }
    return found;
}

Function* find_event(Context& context, const syntax::Expression& name) {
    std::vector<Symbol*> found{find_symbol(context, name.text)};
    for (const Owner* root : context.program.families) {
        for (Symbol* symbol : find_all_inside(context.file, *root, name.text)) found.push_back(symbol);
        for (const Owner* owner : root->declared) {
            for (Symbol* symbol : find_all_inside(context.file, *owner, name.text)) found.push_back(symbol);
        }
    }
    for (Symbol* symbol : found) {
        auto* event = symbol != nullptr ? symbol->as<Function>() : nullptr;
        if (event != nullptr && event->is_event) return event;
    }
    return nullptr;
}

Block call_each(const Function& event, std::span<Function* const> handlers) {
    Block calls;
    for (Function* handler : handlers) {
        std::vector<Expression> arguments;
        for (std::size_t n = 0; n < handler->parameters.size(); ++n) {
            arguments.push_back(make::local(event.parameters[n].local, event.span));
        }
        calls.push_back(make::statement(Statement::Kind::evaluate, event.span,
                                        make::call(handler, std::move(arguments), event.span)));
    }
    return calls;
}

}  // namespace

std::uint32_t slot_count(Program& program) {
    resolve(program, *program.kinds, program.kinds->span);
    return program.kinds->type->length;
}

Expression id_of(Program& program, Expression subject) {
    if (subject.type->kind != Type::Kind::actor) return subject;
    if (slot_count(program) == 0) return make::member(program.actors, subject.span);  // reported
    Expression kinds = make::global(program.kinds, subject.span);
    return make::element(program, std::move(kinds), std::move(subject));
}

Expression is_built_on(Program& program, Expression subject, const Owner& base) {
    return is_among(program, std::move(subject), members_built_on(base));
}

Block for_each_living(Program& program, const Owner& kind, const Local* actor, Block body, Span span) {
    const Types& types = program.types;
    const Local* slot = program.add_local(types.u8);
    const Local* last = program.add_local(types.u8);
    Block visit{make::declare(actor, make::convert(make::local(slot, span), actor->type))};
    Expression fits = is_built_on(program, make::local(actor, span), kind);
    if (fits.is_number()) return {};
    visit.push_back(make::when(std::move(fits), std::move(body)));
    const Expression one = make::number(types.u8, 1, span);
    const Expression used = make::global(core_symbol(program, "actor_slots").as<Global>(), span);
    const Expression end = make::local(last, span);
    Block loop = make::count_until(program, slot, one, end, std::move(visit));
    return make::block(make::declare(last, make::binary(types, Operator::add, used, one)),
                       make::when(make::binary(types, Operator::less, one, end), std::move(loop)));
}

Expression first_living(Program& program, Owner& kind, Span span) {
    if (kind.first_living == nullptr) {
        Function& search = *(kind.first_living = add_function(program, "first_" + kind.name, nullptr, kind.type));
        const Local* actor = program.add_local(kind.type);
        search.span = kind.span;
        search.body = for_each_living(program, kind, actor,
                                      {make::statement(Statement::Kind::leave, span, make::local(actor, span))}, span);
        search.body.push_back(make::statement(Statement::Kind::leave, span, make::number(kind.type, 0, span)));
    }
    return make::call(kind.first_living, {}, span);
}

Expression check_is(Context& context, Expression subject, const syntax::Expression& base) {
    if (subject.is_error()) return subject;
    if (subject.type->owner == nullptr) {
        return context.fail(subject.span,
                            "'is' asks what an actor is, but {} is {}; compare with ==", context.quote(subject.span),
                            describe(*subject.type));
    }
    if (base.kind != syntax::Expression::Kind::name)
        return context.fail(base.span, "a name must follow 'is'; compare other things with ==");
    const Owner& root = *subject.type->owner->root;
    Symbol* found = root.is_actor() ? find_type(context, base.text) : find_member(context, root, base.text);
    const Owner* owner = found != nullptr ? found->as<Owner>() : nullptr;
    if (owner != nullptr && owner->root == &root) return is_built_on(context.program, std::move(subject), *owner);
    if (is_broken(context, base.text)) return context.invalid(base.span);
    return context.fail(base.span, "there is no {} called '{}'{}", root.is_actor() ? "actor" : root.name, base.text,
                        did_you_mean(base.text, names_of(root.declared)));
}

Expression check_handles(Context& context, std::optional<Expression> subject, const syntax::Expression& event) {
    const Function* found = find_event(context, event);
    if (found == nullptr ||
        (subject && (found->holder == nullptr || found->holder->root != subject->type->owner->root))) {
        return context.fail(event.span, "{} is not an event here", context.quote(event.span));
    }
    if (found->holder == nullptr) return make::number(context.types.truth, found->handlers.empty() ? 0 : 1, event.span);
    std::vector<Owner*> chosen = members_built_on(*found->holder);
    std::erase_if(chosen, [&](const Owner* owner) { return handlers_for(*found, *owner).empty(); });
    if (subject) return is_among(context.program, std::move(*subject), chosen);
    return make::number(context.types.truth, chosen.empty() ? 0 : 1, event.span);
}

// Kinds with the same handlers share an arm of the `match`.
void write_dispatch(Program& program, Function& event) {
    if (event.holder == nullptr) {
        event.body = call_each(event, event.handlers);
        return;
    }
    if (event.handlers.empty()) return;
    const Expression self = make::local(event.parameters[0].local, event.span);
    Statement match = make::statement(Statement::Kind::match, event.span, id_of(program, self));
    std::vector<Handlers> arm_handlers;
    for (Owner* owner : members_built_on(*event.holder)) {
        const Handlers handlers = handlers_for(event, *owner);
        if (handlers.empty()) continue;
        const auto arm = static_cast<std::size_t>(std::find(arm_handlers.begin(), arm_handlers.end(), handlers) -
                                                  arm_handlers.begin());
        if (arm == arm_handlers.size()) {
            if (!spend(program, handlers.size() * (1 + event.parameters.size()), event.span)) return;
            arm_handlers.push_back(handlers);
            match.arms.push_back({{}, call_each(event, handlers)});
        }
        match.arms[arm].tests.push_back(make::member(owner, event.span));
    }
    if (!match.arms.empty()) event.body.push_back(std::move(match));
}

}  // namespace pulo::front
