#include "front/check/actors.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "front/check/conversions.hpp"
#include "front/check/declare.hpp"
#include "front/check/expressions.hpp"
#include "front/check/names.hpp"
#include "front/check/resolve.hpp"

namespace pulo::front {
namespace {

using Handlers = std::vector<Function*>;

/// How many can be looked at for the work of making one value.
constexpr std::size_t handlers_per_value = 32;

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

/// `subject is base`, where `base` is a value. It is written as tests of the base, so that those fold if it is known.
Expression is_built_on_value(Program& program, Expression subject, Expression base) {
    const Types& types = program.types;
    const Owner& root = *base.type->owner;
    const Span span = base.span;
    return make::with(program, id_of(program, std::move(subject)), [&](const Expression& id) {
        return make::with(program, std::move(base), [&](const Expression& wanted) {
            const auto compare = [&](Operator op, Expression other) {
                return make::binary(types, op, wanted, std::move(other));
            };
            Expression fits =
                make::logical(Expression::Kind::both, compare(Operator::not_equal, make::zero(wanted.type, span)),
                              compare(Operator::equal, id));
            for (Owner* owner : root.members) {
                const std::vector<Owner*> built_on = members_built_on(*owner);
                if (!spend(program, built_on.size(), span) || built_on.size() == 1) continue;
                fits = make::choice(compare(Operator::equal, make::member(owner, span)),
                                    is_among(program, id, built_on), std::move(fits));
            }
            return fits;
        });
    });
}

/// Whether what follows `is` stands for a value, as against naming an actor or a member.
bool is_value(Context& context, const syntax::Expression& base, const Owner& root) {
    using Form = syntax::Expression::Kind;
    if (base.kind != Form::name)
        return base.kind == Form::member || base.kind == Form::index || base.kind == Form::call;
    if (const LocalName* local = context.find_local(base.text)) return local->value.type == root.member_type;
    Symbol* symbol = find_symbol(context, base.text);
    if (symbol == nullptr || symbol->as<Owner>() != nullptr || !resolve(context.program, *symbol, base.span))
        return false;
    const bool is_field = symbol->holder != nullptr && symbol->as<Global>() != nullptr;
    return (is_field ? symbol->type->element : symbol->type) == root.member_type;
}

Handlers handlers_for(const Function& event, const Owner& owner) {
    Handlers fitting = event.handlers;
    std::erase_if(fitting, [&](const Function* handler) { return !owner.is_built_on(handler->holder); });
    Handlers ordered;
    for (auto ancestor = owner.lineage.begin(); ordered.size() < fitting.size(); ++ancestor) {
        std::copy_if(fitting.begin(), fitting.end(), std::back_inserter(ordered),
                     [&](const Function* handler) { return handler->holder == *ancestor; });
    }
    return ordered;
}

/// The event of that name, whatever it belongs to.
Function* find_event(Context& context, const syntax::Expression& name) {
    std::vector<Symbol*> found{find_symbol(context, name.text)};
    for (const Owner* root : context.program.families) {
        add_own(context.file, *root, name.text, found);
        for (const Owner* owner : root->declared) add_own(context.file, *owner, name.text, found);
        spend(context.program, 1 + root->declared.size(), name.span);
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
    const Owner& root = *subject.type->owner->root;
    const bool is_name = base.kind == syntax::Expression::Kind::name;
    Symbol* found = root.is_actor() ? find_type(context, base.text) : find_member(context, root, base.text);
    const Owner* owner = is_name && found != nullptr ? found->as<Owner>() : nullptr;
    if (owner != nullptr && owner->root == &root) return is_built_on(context.program, std::move(subject), *owner);
    if (is_value(context, base, root)) {
        Expression value = check_as(context, base, root.member_type);
        return value.is_error() ? value : is_built_on_value(context.program, std::move(subject), std::move(value));
    }
    if (!is_name) return context.fail(base.span, "a name must follow 'is'; compare other things with ==");
    if (is_broken(context, base.text)) return context.invalid(base.span);
    std::string advice = did_you_mean(base.text, names_of(root.declared));
    if (const std::vector<Symbol*> others = find_loose(context, base.text); advice.empty() && !others.empty()) {
        if (others[0]->as<Owner>() != nullptr) advice = "; that is " + describe(*others[0]->type);
    }
    return context.fail(base.span, "there is no {} called '{}'{}", root.is_actor() ? "actor" : root.name, base.text,
                        advice);
}

Expression check_handles(Context& context, std::optional<Expression> subject, const syntax::Expression& event) {
    const Function* found = find_event(context, event);
    if (found == nullptr ||
        (subject && (found->holder == nullptr || found->holder->root != subject->type->owner->root))) {
        return context.fail(event.span, "{} is not an event here", context.quote(event.span));
    }
    if (found->holder == nullptr) return make::number(context.types.truth, found->handlers.empty() ? 0 : 1, event.span);
    std::vector<Owner*> chosen = members_built_on(*found->holder);
    if (!spend(context.program, chosen.size() * found->handlers.size() / handlers_per_value, event.span))
        return context.invalid(event.span);
    std::erase_if(chosen, [&](const Owner* owner) {
        return std::none_of(found->handlers.begin(), found->handlers.end(),
                            [&](const Function* handler) { return owner->is_built_on(handler->holder); });
    });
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
