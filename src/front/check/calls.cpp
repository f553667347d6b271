#include <algorithm>

#include "front/check/actors.hpp"
#include "front/check/conversions.hpp"
#include "front/check/expressions.hpp"
#include "front/check/names.hpp"
#include "front/check/resolve.hpp"

namespace pulo::front {
namespace {

using Source = syntax::Expression;
using Arguments = std::span<const Source>;

std::string count_of_values(std::size_t count) {
    return count == 0 ? "no values" : count == 1 ? "1 value" : fmt::format("{} values", count);
}

Expression wrong_count(Context& context, const std::string& name, const std::vector<std::string>& wanted,
                       std::size_t given, Span span) {
    const std::string list = listed(" (", wanted);
    return context.fail(span, "'{}' takes {}{}, but is given {}", name, count_of_values(wanted.size()),
                        list.empty() ? "" : list + ")", given);
}

bool any_error(const std::vector<Expression>& values) {
    return std::any_of(values.begin(), values.end(), [](const Expression& value) { return value.is_error(); });
}

Expression construct(Context& context, const Type* type, Arguments arguments, Span span) {
    if (type->is_error()) return context.invalid(span);
    if (type->kind != Type::Kind::record) {
        if (type->kind == Type::Kind::actor && arguments.size() != 1) {
            return context.fail(span, "to make an actor, write as in: spawn({}, x, y)", type->name);
        }
        if (arguments.size() != 1) return wrong_count(context, type->name, {"what to convert"}, arguments.size(), span);
        return cast(context, check_expression(context, arguments[0], type->is_number() ? nullptr : type), type);
    }
    std::vector<std::string> names;
    for (const Type::Field& field : type->fields) names.push_back(field.name);
    if (arguments.size() != names.size()) return wrong_count(context, type->name, names, arguments.size(), span);
    Expression record = make::node(Expression::Kind::record, type, span);
    for (std::size_t n = 0; n < arguments.size(); ++n) {
        Expression field = check_as(context, arguments[n], type->fields[n].type);
        record.operands.push_back(type->holds_array() ? require_constant(context, std::move(field)) : std::move(field));
    }
    return any_error(record.operands) ? context.invalid(span) : std::move(record);
}

Expression call_symbol(Context& context, Symbol& symbol, std::optional<Expression> subject, Arguments arguments,
                       Span span) {
    if (!resolve(context.program, symbol, span)) return context.invalid(span);
    auto* function = symbol.as<Function>();
    if (function == nullptr) {
        if (symbol.type->is_error() && symbol.as<Alias>() == nullptr) return context.invalid(span);
        return context.fail(span, "'{}' is not a function, so it takes no ( )", symbol.name);
    }
    if (function->source != nullptr && !function->source->has_parentheses && !function->is_event) {
        return context.fail(span, "'{}' is used without ( )", symbol.name);
    }
    return call_function(context, *function, std::move(subject), arguments, span);
}

Expression call_by_name(Context& context, const Source& source, const Type* hint) {
    const Source& callee = source.operands[0];
    const Arguments arguments = Arguments(source.operands).subspan(1);
    Symbol* symbol = find_symbol(context, callee.text);
    if (symbol != nullptr && symbol->as<Function>() != nullptr)
        return call_symbol(context, *symbol, std::nullopt, arguments, source.span);
    if (const Type* type = type_named(context, {callee.text, callee.span}))
        return construct(context, type, arguments, source.span);
    if (std::optional<Expression> result = check_builtin_call(context, source, hint)) return std::move(*result);
    if (symbol != nullptr) return call_symbol(context, *symbol, std::nullopt, arguments, source.span);
    if (context.find_local(callee.text) != nullptr)
        return context.fail(callee.span, "'{}' is not a function, so it takes no ( )", callee.text);
    return unknown_name(context, callee, nullptr, "function");
}

}  // namespace

Expression call_function(Context& context, Function& function, std::optional<Expression> subject, Arguments arguments,
                         Span span) {
    std::vector<Expression> values;
    if (function.holder != nullptr) {
        if (!subject) subject = context.self;
        if (!subject) return context.fail(span, "'{}' is a function, but a constant is needed here", function.name);
        values.push_back(coerce(context, std::move(*subject), function.holder->type));
    }
    const std::span<const Parameter> parameters = std::span(function.parameters).subspan(values.size());
    const std::span<const Parameter> left_out = parameters.subspan(std::min(arguments.size(), parameters.size()));
    const bool has_enough =
        std::all_of(left_out.begin(), left_out.end(), [](const Parameter& one) { return one.fallback.has_value(); });
    if (!has_enough || arguments.size() > parameters.size()) {
        std::vector<std::string> names;
        for (const Parameter& parameter : parameters) names.push_back(parameter.name);
        return wrong_count(context, function.name, names, arguments.size(), span);
    }
    for (std::size_t n = 0; n < parameters.size(); ++n) {
        if (n < arguments.size()) {
            values.push_back(check_as(context, arguments[n], parameters[n].local->type));
        } else {
            values.push_back(*parameters[n].fallback);
            spend_on(context.program, values.back(), span);
        }
    }
    return any_error(values) ? context.invalid(span) : make::call(&function, std::move(values), span);
}

Expression check_call(Context& context, const Source& source, const Type* hint) {
    const Source& callee = source.operands[0];
    if (callee.kind == Source::Kind::name) return call_by_name(context, source, hint);
    if (callee.kind != Source::Kind::member)
        return context.fail(callee.span, "this is not a function; is an operator missing before the '('?");
    const Arguments arguments = Arguments(source.operands).subspan(1);
    Subject subject = check_subject(context, callee.operands[0]);
    if (callee.text == "handles" && subject.owner != nullptr && arguments.size() == 1) {
        return check_handles(context, std::move(subject.value), arguments[0]);
    }
    if (callee.text == "length" && subject.value.type->element != nullptr) {
        return context.fail(source.span, "'length' is used without ( )");
    }
    Symbol* symbol = find_in_subject(context, subject, callee);
    if (symbol == nullptr) return context.invalid(source.span);
    return call_symbol(context, *symbol, std::move(subject.value), arguments, source.span);
}

}  // namespace pulo::front
