#include "front/check/statements.hpp"

#include <set>

#include "front/check/conversions.hpp"
#include "front/check/expressions.hpp"
#include "front/check/names.hpp"
#include "front/check/operators.hpp"
#include "front/check/resolve.hpp"

namespace pulo::front {
namespace {

using Step = Statement::Kind;
using Form = syntax::Statement::Kind;

constexpr std::size_t most_locals = 1000;
/// A statement is looked at again for each loop that it is in. This many looks take the work of making a value.
constexpr std::size_t loops_per_value = 8;

/// `var lives = 3` in a handler, where `lives = 3` was meant.
void warn_if_it_hides_a_variable(const Context& context, const syntax::Name& name) {
    if (!context.file.in_game() || context.find_local(name.text) != nullptr) return;
    Symbol* hidden = find_symbol(context, name.text);
    if (hidden == nullptr || hidden->as<Global>() == nullptr || !hidden->file->in_game()) return;
    context.warn(name.span,
                 "this makes a second '{}', which is gone at the next }}; to change the first, leave out 'var'",
                 name.text);
}

void declare_array(Context& context, const syntax::Name& name, const Type* type, const std::optional<Expression>& value,
                   Block& out) {
    auto* array = context.program.add<Global>(context.function->name + "." + name.text, name.span, nullptr);
    array->type = type;
    array->progress = Symbol::Progress::done;
    context.function->local_array = name.span;
    context.locals.push_back({name.text, make::global(array, name.span)});
    out.push_back(initialise(context.program, context.locals.back().value, value));
}

void check_declaration(Context& context, const syntax::Statement& source, Block& out) {
    const syntax::Binding& binding = source.binding;
    const bool is_variable = source.kind == Form::variable;
    if (context.locals.size() >= most_locals) {
        const Function& function = *context.function;
        return give_up(context.program, function.span,
                       fmt::format("'{}' has more than {} variables; split it up", function.name, most_locals));
    }
    if (is_variable) warn_if_it_hides_a_variable(context, binding.name);
    std::optional<Expression> value;
    if (binding.value || !binding.type || !is_variable) value = check_initial(context, binding);
    if (!is_variable && (is_constant(*value) || value->type->holds_array())) {
        if (constant_at(*value) == nullptr) value = require_constant(context, std::move(*value));
        return context.locals.push_back(
            {binding.name.text, make::stored(context.program, std::move(*value), binding.name.text)});
    }
    if (value) value = settle(context, std::move(*value));
    const Type* type = value ? value->type : resolve_type(context, *binding.type);
    if (type->holds_array()) {
        if (value) value = require_constant(context, std::move(*value));
        return declare_array(context, binding.name, type, value && value->is_error() ? std::nullopt : value, out);
    }
    const Local* local = context.program.add_local(type, is_variable);
    if (!value) spend(context.program, type->leaf_count, source.span);
    out.push_back(make::declare(local, value ? std::move(*value) : make::zero(type, source.span)));
    context.locals.push_back({binding.name.text, make::local(local, binding.name.span)});
}

Expression check_place(Context& context, const syntax::Expression& source) {
    Expression place = check_expression(context, source);
    const bool is_narrowed = source.kind == syntax::Expression::Kind::name && place.type->kind == Type::Kind::actor;
    while (is_narrowed && place.kind == Expression::Kind::convert) place = Expression(place.operands[0]);
    if (place.is_error()) return place;
    if (place.type->holds_array())
        return context.fail(source.span, "an array is not copied; set its elements in a loop");
    if (can_change(place)) return place;
    const bool is_bare = source.kind == syntax::Expression::Kind::name && context.find_local(source.text) == nullptr;
    Symbol* symbol = is_bare ? find_symbol(context, source.text) : nullptr;
    const char* reason = "; only what is declared with 'var' can change";
    if (symbol != nullptr && symbol->as<SettingSymbol>() != nullptr)
        reason = ", because it is a setting; copy it into a 'var'";
    return context.fail(source.span, "{} cannot be changed{}", context.quote(source.span), reason);
}

/// A fraction that meets a whole variable has two cures, if it is the game that declares the variable.
Expression check_new_value(Context& context, const syntax::Statement& source, const Expression& place) {
    Expression value = check_expression(context, source.operands[1], place.type);
    if (!place.type->is_whole() || value.type != context.types.fixed) return value;
    const Global* global = place.kind == Expression::Kind::index ? place.operands[0].global : place.global;
    const bool is_games = global == nullptr || global->file == nullptr || global->file->in_game();
    return context.fail(value.span, "{} has a fraction, but {} holds whole numbers; {}round down with {}(...)",
                        context.quote(value.span), context.quote(place.span),
                        is_games ? "start it as 0.0 or declare it as a 'fixed', or "
                                 : "keep the fraction in a variable of your own, and ",
                        place.type->name);
}

Statement check_update(Context& context, const syntax::Statement& source, Expression place) {
    const Type* type = place.type;
    const Local* name = context.program.add_local(type, true);
    const Expression target = make::local(name, source.operands[0].span);
    Expression operand = check_new_value(context, source, place);
    const bool adds = source.op == Operator::add || source.op == Operator::subtract;
    if (type == context.types.fixed && adds) operand = coerce(context, std::move(operand), type);
    Expression result = make::convert(apply_binary(context, source.op, target, std::move(operand)), type);
    return make::group(source.span,
                       make::block(make::bind(name, std::move(place)), make::assign(target, std::move(result))));
}

/// Once a local is given another actor, it is no longer known to be what `is` showed.
void forget_narrowing(Context& context, const Expression& place, const Expression& value) {
    if (place.kind != Expression::Kind::local || value.type->kind != Type::Kind::actor || value.is_number()) return;
    const Type& given = *(value.kind == Expression::Kind::convert ? value.operands[0] : value).type;
    for (LocalName& local : context.locals) {
        const Expression* start = &local.value;
        while (start->kind == Expression::Kind::convert) start = start->operands.data();
        if (start->local != place.local) continue;
        if (given.kind != Type::Kind::actor || !given.owner->is_built_on(local.value.type->owner)) local.value = place;
    }
}

Statement check_assignment(Context& context, const syntax::Statement& source) {
    Expression place = check_place(context, source.operands[0]);
    if (source.kind == Form::update) return check_update(context, source, std::move(place));
    Expression value = coerce(context, check_new_value(context, source, place), place.type);
    forget_narrowing(context, place, value);
    return make::assign(std::move(place), std::move(value));
}

const char* advice_for_unused(const syntax::Expression& source) {
    if (source.op == Operator::negate) return "; to go on from the line above, end that line with the '-'";
    if (source.kind != syntax::Expression::Kind::binary) return "";
    if (source.op == Operator::equal) return "; to change a variable, write one '='";
    return source.op < Operator::equal ? "; to change a variable, put '=' after the sign, as in: score += 1" : "";
}

Statement check_evaluation(Context& context, const syntax::Expression& source) {
    Expression value = check_expression(context, source);
    // Some operators are calls underneath.
    const bool is_call = value.kind == Expression::Kind::call && source.kind != syntax::Expression::Kind::binary;
    if (!value.is_error() && !is_call && value.kind != Expression::Kind::poke) {
        context.fail(source.span, "this line does nothing{}", advice_for_unused(source));
    }
    return make::statement(Step::evaluate, source.span, std::move(value));
}

/// Arms that can never run are checked, and then left out, so that what they call is no part of the game.
Statement check_if(Context& context, const syntax::Statement& source) {
    Statement choose = make::statement(Step::choose, source.span);
    for (const syntax::Arm& written : source.arms) {
        const LocalScope scope(context);
        Arm arm;
        for (const syntax::Expression& test : written.tests) {
            arm.tests.push_back(check_condition(context, test));
            narrow_locals(context, test);
        }
        arm.body = check_block(context, written.body);
        if (!choose.arms.empty() && choose.arms.back().tests.empty()) continue;
        if (!arm.tests.empty() && arm.tests[0].is_number()) {
            if (arm.tests[0].number == 0) continue;
            arm.tests.clear();
        }
        choose.arms.push_back(std::move(arm));
    }
    return choose;
}

/// A match on a word, as a chain of comparisons.
Statement as_comparisons(Context& context, Statement match) {
    const Local* subject = context.program.add_local(match.operands[0].type);
    Block steps{make::declare(subject, std::move(match.operands[0]))};
    Statement& choose = steps.emplace_back(make::statement(Step::choose, match.span));
    for (Arm& arm : match.arms) {
        for (Expression& test : arm.tests)
            test = make::binary(context.types, Operator::equal, make::local(subject, test.span), test);
        choose.arms.push_back(std::move(arm));
    }
    return make::group(match.span, std::move(steps));
}

Statement check_match(Context& context, const syntax::Statement& source) {
    Expression subject = settle(context, check_expression(context, source.operands[0]));
    if (!subject.type->is_scalar()) subject = coerce(context, std::move(subject), context.types.i16);
    if (subject.type->kind == Type::Kind::actor) {
        subject = context.fail(subject.span,
                               "a match needs a value that constants can equal; for an actor, match its '.kind'");
    }
    const Type* type = subject.type;
    Statement match = make::statement(Step::match, source.span, std::move(subject));
    std::set<std::int64_t> seen;
    for (const syntax::Arm& written : source.arms) {
        Arm& arm = match.arms.emplace_back();
        for (const syntax::Expression& test : written.tests) {
            const Expression& value = arm.tests.emplace_back(check_as(context, test, type));
            if (value.is_error() || (value.is_number() && seen.insert(value.number).second)) continue;
            context.fail(test.span, "{} {}", context.quote(test.span),
                         value.is_number() ? "is in this match twice" : "is not a constant");
        }
        arm.body = check_block(context, written.body);
    }
    const bool lists_all = type->kind == Type::Kind::enumeration && seen.size() == type->values.size();
    if (lists_all) match.arms.back().tests.clear();
    return type->is_word() ? as_comparisons(context, std::move(match)) : std::move(match);
}

Statement check_return(Context& context, const syntax::Statement& source) {
    const Function& function = *context.function;
    const bool has_result = function.type != context.types.nothing;
    if (has_result && !source.operands.empty())
        return make::statement(Step::leave, source.span, check_as(context, source.operands[0], function.type));
    if (has_result)
        context.fail(source.span, "'{}' must give {}; write it after 'return'", function.name,
                     describe(*function.type));
    if (!source.operands.empty()) {
        context.fail(source.operands[0].span, "'{}' gives no value{}", function.name,
                     function.event != nullptr ? "" : "; to give one, write '-> int' after its ( )");
    }
    return make::statement(Step::leave, source.span);
}

Statement check_statement(Context& context, const syntax::Statement& source) {
    switch (source.kind) {
        case Form::evaluate: return check_evaluation(context, source.operands[0]);
        case Form::assign:
        case Form::update: return check_assignment(context, source);
        case Form::choose: return check_if(context, source);
        case Form::match: return check_match(context, source);
        case Form::loop:
        case Form::repeat:
        case Form::each: return make::group(source.span, check_loop(context, source));
        case Form::stop:
        case Form::next:
            if (context.loops == 0) context.fail(source.span, "{} belongs inside a loop", context.quote(source.span));
            return make::statement(source.kind == Form::stop ? Step::stop : Step::next, source.span);
        case Form::leave: return check_return(context, source);
        default: return make::statement(Step::invalid, source.span);
    }
}

}  // namespace

Block check_block(Context& context, const syntax::Block& source) {
    const LocalScope scope(context);
    Block block;
    std::set<std::string_view> declared;
    for (const syntax::Statement& statement : source) {
        if (!spend(context.program, context.loops / loops_per_value, statement.span)) break;
        if (statement.kind == Form::variable || statement.kind == Form::constant) {
            const syntax::Name& name = statement.binding.name;
            if (!name.text.empty() && !declared.insert(name.text).second) {
                context.fail(name.span, "'{0}' is already declared in this block; to change it, write just: {0} = ...",
                             name.text);
            }
            check_declaration(context, statement, block);
        } else {
            block.push_back(check_statement(context, statement));
        }
    }
    return block;
}

bool can_change(const Expression& place) {
    switch (place.kind) {
        case Expression::Kind::local: return place.local->can_change;
        case Expression::Kind::global: return !place.global->constant;
        case Expression::Kind::field:
        case Expression::Kind::index:
            return place.operands[0].type->kind != Type::Kind::view && can_change(place.operands[0]);
        default: return false;
    }
}

Statement initialise(Program& program, const Expression& place, const std::optional<Expression>& value) {
    const Type& type = *place.type;
    if (!spend(program, type.leaf_count, place.span)) return make::statement(Step::invalid, place.span);
    if (!type.holds_array()) return make::assign(place, value ? *value : make::zero(&type, place.span));
    const std::optional<Expression> table = value ? std::optional(make::stored(program, *value)) : std::nullopt;
    const auto initialise_part = [&](const auto& part_of) {
        return initialise(program, part_of(place), table ? std::optional(part_of(*table)) : std::nullopt);
    };
    Block steps;
    for (std::size_t n = 0; n < type.fields.size(); ++n) {
        steps.push_back(initialise_part([&](const Expression& whole) { return make::field(whole, n); }));
    }
    if (type.kind == Type::Kind::array) {
        const Local* index = make::index_for(program, type.length);
        const auto element_of = [&](const Expression& whole) {
            return make::element(program, whole, make::local(index, place.span));
        };
        steps = make::count_indexes(program, index, type.length, {initialise_part(element_of)}, place.span);
    }
    return make::group(place.span, std::move(steps));
}

}  // namespace pulo::front
