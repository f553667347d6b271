#include "front/check/bodies.hpp"

#include <utility>

#include "front/check/actors.hpp"
#include "front/check/conversions.hpp"
#include "front/check/declare.hpp"
#include "front/check/expressions.hpp"
#include "front/check/names.hpp"
#include "front/check/operators.hpp"
#include "front/check/resolve.hpp"
#include "front/check/settings.hpp"
#include "front/check/statements.hpp"

namespace pulo::front {
namespace {

Context enter_function(Program& program, Function& function, File& file) {
    Context context(program, file, function.holder);
    context.function = &function;
    for (const Parameter& parameter : function.parameters) {
        context.locals.push_back({parameter.name, make::local(parameter.local, function.span)});
    }
    if (function.holder != nullptr) context.self = context.locals[0].value;
    return context;
}

/// For `on touch gem`, where `gem` is no actor but a member: an event with a longer name that takes such a member.
const Function* event_that_fits(Context& context, const syntax::Expression& pattern, const Type& given) {
    if (given.kind != Type::Kind::actor || find_symbol(context, pattern.text) != nullptr) return nullptr;
    for (const Symbol* member : find_loose(context, pattern.text)) {
        for (Symbol* symbol : visible_values(context)) {
            const Function* event = symbol->as<Function>();
            if (event == nullptr || !event->is_event || !event->name.starts_with(context.function->name)) continue;
            if (!event->parameters.empty() && event->parameters.back().local->type == member->type) return event;
        }
    }
    return nullptr;
}

/// The condition under which an argument fits a handler's pattern. A named one becomes a local.
Expression check_pattern(Context& context, const syntax::Binding& pattern, Expression argument) {
    argument.span = pattern.name.span;
    if (!pattern.type) {
        if (argument.type->owner != nullptr && pattern.value->kind != syntax::Expression::Kind::name) {
            return context.fail(pattern.value->span, "write one name here, without quotes; for another, add a handler");
        }
        if (const Function* other = event_that_fits(context, *pattern.value, *argument.type)) {
            return context.fail(pattern.value->span, "'{0}' is {1}; write: on {2} {0}", pattern.value->text,
                                describe(*other->parameters.back().local->type), other->name);
        }
        if (argument.type->owner != nullptr) return check_is(context, std::move(argument), *pattern.value);
        Expression wanted = require_constant(context, check_as(context, *pattern.value, argument.type));
        return apply_binary(context, Operator::equal, std::move(argument), std::move(wanted));
    }
    const Type* type = resolve_type(context, *pattern.type);
    const bool narrows = type->kind == Type::Kind::actor && argument.type->kind == Type::Kind::actor &&
                         !argument.type->owner->is_built_on(type->owner);
    context.locals.push_back(
        {pattern.name.text, narrows ? make::convert(argument, type) : coerce(context, argument, type)});
    return narrows ? is_built_on(context.program, argument, *type->owner)
                   : make::number(context.types.truth, 1, argument.span);
}

void check_handler(Program& program, Function& handler) {
    Context context = enter_function(program, handler, *handler.file);
    Expression fits = make::number(program.types.truth, 1, handler.span);
    const bool has_event = handler.event != nullptr && resolve(program, *handler.event, handler.span);
    for (const syntax::Binding& pattern : handler.source->parameters) {
        const std::size_t position = handler.parameters.size();
        const bool is_given = has_event && position < handler.event->parameters.size();
        if (has_event && !is_given)
            context.fail(pattern.name.span, "the event '{}' has no value for this; for another kind, add a handler",
                         handler.name);
        const Local* argument =
            program.add_local(is_given ? handler.event->parameters[position].local->type : program.types.error, true);
        if (is_given) handler.parameters.push_back({pattern.name.text, argument});
        Expression this_fits = check_pattern(context, pattern, make::local(argument, handler.span));
        if (is_given) fits = make::logical(Expression::Kind::both, std::move(fits), std::move(this_fits));
    }
    Block body = check_block(context, handler.source->body);
    if (!fits.is_number() || fits.number != 0) handler.body.push_back(make::when(std::move(fits), std::move(body)));
}

/// What stands in the braces of assembly: a function, the address of a variable or table, or a constant.
Expression check_assembly_piece(Context& context, const syntax::Expression& source) {
    Symbol* symbol = source.kind == syntax::Expression::Kind::name ? find_symbol(context, source.text) : nullptr;
    if (source.kind == syntax::Expression::Kind::name && source.text == "main") {
        Function* main = find_main(context.program);
        return main != nullptr ? make::call(main, {}, source.span) : context.invalid(source.span);
    }
    if (auto* function = symbol != nullptr ? symbol->as<Function>() : nullptr;
        function != nullptr && function->modifiers.assembly) {
        return make::call(function, {}, source.span);
    }
    Expression value = make::stored(context.program, check_expression(context, source));
    if (value.type->kind == Type::Kind::view && is_constant(value)) return make::field(std::move(value), 0);
    if (has_address(value))
        value = make::node(Expression::Kind::address, context.types.u16, source.span, std::move(value));
    if (is_constant(value) && value.kind != Expression::Kind::record) return value;
    return context.fail(source.span,
                        "assembly can name only variables, tables, constants and other assembly functions");
}

void check_assembly(Context& context, Function& function) {
    const syntax::Declaration& source = *function.source;
    context.require_trust(function.span);
    context.locals.clear();
    for (std::size_t n = 0; n < source.values.size(); ++n) {
        function.assembly.push_back(n % 2 == 0 ? check_expression(context, source.values[n])
                                               : check_assembly_piece(context, source.values[n]));
    }
    const auto check_register = [&](const syntax::Binding& binding, const Type* type) {
        const std::size_t letters = type->is_word() ? 2 : 1;
        const bool is_flag = type == context.types.truth && &binding == &source.binding && !binding.place.empty();
        if (type->is_error() || (type->is_scalar() && (is_flag || binding.place.size() == letters))) return;
        context.fail(binding.name.span,
                     "this needs a number in a register of its size, as in 'n: u8 in a' or '-> u16 in hl'");
    };
    for (std::size_t n = 0; n < source.parameters.size(); ++n)
        check_register(source.parameters[n], function.parameters[n].local->type);
    if (source.binding.type) check_register(source.binding, function.type);
}

void check_function(Program& program, Function& function) {
    if (function.source->kind == syntax::Declaration::Kind::handler) return check_handler(program, function);
    Context context = enter_function(program, function, *function.file);
    if (function.is_external() && function.holder != nullptr) {
        context.fail(function.span, "a function with no body in Pulo must stand at the top level");
    } else if (function.modifiers.assembly) {
        check_assembly(context, function);
    } else {
        function.body = check_block(context, function.source->body);
    }
}

/// The game's own line for a setting that a requirement mentions is a better place for its message than the library's.
std::optional<Span> blamed_line(const Context& context, const syntax::Expression& condition) {
    Symbol* symbol = condition.kind == syntax::Expression::Kind::name ? find_symbol(context, condition.text) : nullptr;
    if (const auto* setting = symbol != nullptr ? symbol->as<SettingSymbol>() : nullptr) {
        for (const Assignment& line : assignments_to(*setting, *context.program.whole_game)) {
            if (line.file->in_game()) return line.source->name().span;
        }
    }
    for (const syntax::Expression& operand : condition.operands) {
        if (const std::optional<Span> span = blamed_line(context, operand)) return span;
    }
    return std::nullopt;
}

void check_requirements(Program& program, File& file) {
    Context context(program, file);
    for (const syntax::Declaration& source : file.module.declarations) {
        if (source.kind != syntax::Declaration::Kind::requirement) continue;
        const Expression holds = require_constant(context, check_condition(context, source.values[0]));
        if (!holds.is_number() || holds.number != 0) continue;
        context.fail(blamed_line(context, source.values[0]).value_or(holds.span), "{}", source.values[1].text);
    }
}

Expression field_of_self(Program& program, Global& field, const Function& function) {
    return make::element(program, make::global(&field, field.span),
                         make::local(function.parameters[0].local, field.span));
}

/// An actor's variables start in order, so a later one still holds what the slot's last actor left there.
void check_order(const Context& context, const Global& field, const Expression& value) {
    visit_expressions(value, [&](const Expression& part) {
        if (part.kind != Expression::Kind::index || part.operands[1].local != context.self->local) return;
        const Global* read = part.operands[0].global;
        if (read == nullptr || read->holder != field.holder || read->file != field.file) return;
        if (read->span.begin < field.span.begin || read->source == nullptr) return;
        context.fail(part.span, "'{}' has no value yet; declare it above '{}'", read->name, field.name);
    });
}

/// Each actor's starting values are its handler for the event `become`.
void write_starting_values(Program& program, Owner& actor) {
    Function& handler = *add_function(program, "become", &actor, program.types.nothing);
    const bool is_in_use = !members_built_on(actor).empty();
    for (Global* field : actor.fields) {
        if (field->type->is_error()) continue;
        Context context = enter_function(program, handler, *field->file);
        const Expression place = field_of_self(program, *field, handler);
        std::optional<Expression> value;
        if (field->source->binding.value)
            value = coerce(context, check_initial(context, field->source->binding), place.type);
        if (value && place.type->holds_array()) value = require_constant(context, std::move(*value));
        if (value && value->is_error()) continue;
        if (value) check_order(context, *field, *value);
        if (value && value->is_number()) field->field_start = value->number;
        handler.body.push_back(initialise(program, place, value));
        if (is_in_use) {
            program.vacate->body.push_back(
                initialise(program, field_of_self(program, *field, *program.vacate), std::nullopt));
        }
    }
    if (!handler.body.empty()) program.become->handlers.push_back(&handler);
}

void write_become(Program& program) {
    if (slot_count(program) == 0) return;
    Function& become = *program.become;
    write_starting_values(program, *program.actors);
    // Every kind starts with the root's values, so they stand before the match.
    const std::vector<Function*> common = std::exchange(become.handlers, {});
    for (Owner* actor : program.actors->declared) write_starting_values(program, *actor);
    const Expression kind = make::local(become.parameters[1].local, become.span);
    become.body = {make::assign(field_of_self(program, *program.kinds, become), kind)};
    for (Function* handler : common) {
        const Expression call =
            make::call(handler, {make::local(become.parameters[0].local, become.span)}, become.span);
        become.body.push_back(make::statement(Statement::Kind::evaluate, become.span, call));
    }
    write_dispatch(program, become);
    program.vacate->body.push_back(
        initialise(program, field_of_self(program, *program.kinds, *program.vacate), std::nullopt));
}

void check_global(Program& program, Global& global) {
    if (global.modifiers.saved && global.type->leaf_count > 1) {
        program.diagnostics.error(global.span, "only numbers and arrays of them can be saved");
    }
    const bool is_games = global.source != nullptr && global.file->in_game() && global.holder == nullptr;
    if (is_games && !global.modifiers.saved && !global.at && !global.type->is_error()) {
        program.reset_game->body.push_back(initialise(program, make::global(&global, global.span), global.initial));
    }
}

/// An alias is otherwise checked only where it is used.
void check_alias(Program& program, Alias& alias) {
    Context context(program, alias);
    if (alias.holder != nullptr) context.self = make::local(program.add_local(alias.holder->type), alias.span);
    alias.is_expanding = true;
    check_initial(context, alias.source->binding);
    alias.is_expanding = false;
}

}  // namespace

void check_bodies(Program& program) {
    for (Symbol* symbol : program.all<Symbol>()) {
        if (!resolve(program, *symbol, symbol->span)) return;
    }
    for (Global* global : program.all<Global>()) check_global(program, *global);
    for (Alias* alias : program.all<Alias>()) check_alias(program, *alias);
    const std::vector<Function*> functions = program.all<Function>();
    for (Function* function : functions) {
        if (function->source != nullptr) check_function(program, *function);
        if (has_given_up(program)) return;
    }
    for (Function* function : functions) {
        if (function->is_event) write_dispatch(program, *function);
    }
    write_become(program);
    for (File& file : program.files) check_requirements(program, file);
}

}  // namespace pulo::front
