#include "front/check/expressions.hpp"

#include <algorithm>

#include "front/check/actors.hpp"
#include "front/check/conversions.hpp"
#include "front/check/names.hpp"
#include "front/check/operators.hpp"
#include "front/check/resolve.hpp"

namespace pulo::front {
namespace {

using Source = syntax::Expression;

constexpr std::int64_t largest_table = 0xFFFF;

Expression check_decimal(Context& context, std::int64_t number, Span span) {
    if (context.types.fixed->fits(number)) return make::number(context.types.fixed, number, span);
    return context.fail(span, "a number with a fraction must be from -128 to 127.99");
}

Expression check_unary(Context& context, const Source& source, const Type* hint) {
    const Source& operand = source.operands[0];
    if (source.op == Operator::negate && operand.kind == Source::Kind::decimal) {
        return check_decimal(context, -operand.number, source.span);
    }
    return apply_unary(context, source.op, check_expression(context, operand, hint));
}

/// In `n == 1 or 2` and `a is Coin or Gem`, the right side is a condition of its own.
void warn_if_half_a_comparison(const Context& context, const Source& either, const Expression& right) {
    const Source& left = either.operands[0];
    const Source& written = either.operands[1];
    const bool follows_comparison =
        left.kind == Source::Kind::binary && (left.op == Operator::equal || left.op == Operator::is);
    const bool is_choice = right.type->kind == Type::Kind::enumeration || right.type->kind == Type::Kind::member;
    if (!follows_comparison || !right.is_number() || !(is_choice || written.kind == Source::Kind::number)) return;
    context.warn(written.span, "{} is not compared with anything; write the whole comparison on each side of 'or'",
                 context.quote(written.span));
}

Expression check_logical(Context& context, const Source& source) {
    Expression left = check_condition(context, source.operands[0]);
    const LocalScope scope(context);
    if (source.op == Operator::both) narrow_locals(context, source.operands[0]);
    Expression right = check_expression(context, source.operands[1]);
    if (source.op == Operator::either) warn_if_half_a_comparison(context, source, right);
    right = as_condition(context, std::move(right));
    if (left.is_error() || right.is_error()) return context.invalid(source.span);
    const auto kind = source.op == Operator::both ? Expression::Kind::both : Expression::Kind::either;
    return make::logical(kind, std::move(left), std::move(right));
}

Expression check_binary(Context& context, const Source& source, const Type* hint) {
    if (source.op == Operator::both || source.op == Operator::either) {
        const bool joins_choices = hint != nullptr && hint->kind == Type::Kind::enumeration &&
                                   std::count(hint->values.begin(), hint->values.end(), source.operands[1].text) > 0;
        if (!joins_choices) return check_logical(context, source);
        return context.fail(source.span, "only one {} fits here; write the whole test for each, and join those",
                            hint->name);
    }
    if (is_comparison(source.op) || (hint != nullptr && !hint->is_number())) hint = nullptr;
    Expression left = check_expression(context, source.operands[0], hint);
    if (source.op == Operator::is) return check_is(context, std::move(left), source.operands[1]);
    const Type* right_hint = left.type == context.types.plain ? hint : left.type;
    Expression right =
        check_expression(context, source.operands[1], is_shift(source.op) ? context.types.u8 : right_hint);
    return apply_binary(context, source.op, std::move(left), std::move(right), hint);
}

Expression check_choice(Context& context, const Source& source, const Type* hint) {
    Expression condition = check_condition(context, source.operands[0]);
    Expression yes = [&] {
        const LocalScope scope(context);
        narrow_locals(context, source.operands[0]);
        return require_value(context, check_expression(context, source.operands[1], hint));
    }();
    Expression no =
        require_value(context, check_expression(context, source.operands[2], hint != nullptr ? hint : yes.type));
    if (hint != nullptr && (hint->kind == Type::Kind::view || hint->kind == Type::Kind::actor)) {
        yes = coerce(context, std::move(yes), hint);
        no = coerce(context, std::move(no), hint);
    }
    if (yes.type == no.type && !yes.type->is_scalar() && yes.is_number() && !condition.is_number()) {
        yes = settle(context, std::move(yes), hint);
    }
    if (!unify(context, yes, no) || condition.is_error()) return context.invalid(source.span);
    if (yes.type->holds_array() && !condition.is_number())
        return context.fail(source.span, "an array cannot be chosen; choose an index");
    return make::choice(std::move(condition), std::move(yes), std::move(no));
}

/// A number, or anything else that stands for one: an enum's value, a member or an actor.
Expression check_position(Context& context, const Source& source) {
    Expression position = settle(context, check_expression(context, source));
    if (position.type->is_scalar() && position.type != context.types.fixed) return position;
    return coerce(context, std::move(position), context.types.i16);
}

Expression check_slice(Context& context, Expression sequence, const Source& range) {
    const Types& types = context.types;
    const Type* type = context.types.view_of(sequence.type->element);
    if (type->element->holds_array()) return context.fail(range.span, "a view cannot hold arrays");
    Expression view = coerce(context, std::move(sequence), type);
    Expression first = make::convert(check_position(context, range.operands[0]), types.i16);
    Expression end = make::convert(check_position(context, range.operands[1]), types.i16);
    if (view.is_error() || first.is_error() || end.is_error()) return context.invalid(range.span);
    if (range.kind == Source::Kind::range_to)
        end = make::binary(types, Operator::add, std::move(end), make::number(types.i16, 1, range.span));
    const bool is_known =
        view.kind == Expression::Kind::record && is_constant(view) && first.is_number() && end.is_number();
    if (!is_known || first.number < 0 || first.number > end.number || end.number > view.operands[1].number) {
        return make::node(Expression::Kind::slice, type, range.span, std::move(view), std::move(first), std::move(end));
    }
    const auto offset = first.number * static_cast<std::int64_t>(size_of(*type->element));
    view.operands[0] =
        make::binary(types, Operator::add, std::move(view.operands[0]), make::number(types.u16, offset, range.span));
    view.operands[1].number = end.number - first.number;
    return view;
}

Expression check_index(Context& context, const Source& source) {
    Expression sequence = check_expression(context, source.operands[0]);
    const Type& type = *sequence.type;
    if (type.element == nullptr && !type.is_error()) {
        sequence = context.fail(sequence.span, "{} is {}, so it cannot be indexed", context.quote(sequence.span),
                                describe(type));
    }
    if (source.operands[1].is_range())
        return sequence.is_error() ? sequence : check_slice(context, std::move(sequence), source.operands[1]);
    Expression position = check_position(context, source.operands[1]);
    if (sequence.is_error() || position.is_error()) return context.invalid(source.span);
    if (type.kind == Type::Kind::array && position.is_number() &&
        (position.number < 0 || position.number >= type.length)) {
        return context.fail(position.span, "there is no element {}: {} has {}, counted from 0", position.number,
                            context.quote(sequence.span), type.length);
    }
    if (type.kind == Type::Kind::array && !position.is_number())
        position = make::checked(std::move(position), type.length);
    return make::element(context.program, std::move(sequence), std::move(position));
}

const Type* element_hint(const Type* hint) { return hint != nullptr ? hint->element : nullptr; }

/// The type of a list's items when nothing says: the first one's, widened for the rest.
const Type* infer_element(Context& context, const std::vector<Expression>& items) {
    const Types& types = context.types;
    const Type* element = nullptr;
    for (const Expression& item : items) {
        const bool is_vague = item.type == types.plain || item.type == types.none;
        if (!is_vague && (element == nullptr || item.type == types.fixed)) element = item.type;
    }
    if (element != nullptr) return element;
    const bool is_large =
        std::any_of(items.begin(), items.end(), [&](auto& item) { return item.number > types.i16->most(); });
    return is_large ? types.u16 : types.i16;
}

Expression check_list(Context& context, const Source& source, const Type* element) {
    std::vector<Expression> items;
    items.reserve(source.operands.size());
    for (const Source& item : source.operands) items.push_back(check_expression(context, item, element));
    return finish_list(context, std::move(items), element, source.span);
}

Expression check_comprehension(Context& context, const Source& source, const Type* element) {
    const Source& range = source.operands[1];
    const std::int64_t first = check_count(context, range.operands[0], -largest_table, largest_table);
    const std::int64_t bound = check_count(context, range.operands[1], first - 1, first + largest_table);
    const std::int64_t end = range.kind == Source::Kind::range_to ? bound + 1 : bound;
    std::vector<Expression> items;
    for (std::int64_t counter = first; counter < end; ++counter) {
        const LocalScope scope(context);
        context.locals.push_back({source.text, make::number(context.types.plain, counter, range.span)});
        items.push_back(check_expression(context, source.operands[0], element));
        if (items.back().is_error()) return items.back();
    }
    return finish_list(context, std::move(items), element, source.span);
}

Expression check_form(Context& context, const Source& source, const Type* hint) {
    const Types& types = context.types;
    const Span span = source.span;
    switch (source.kind) {
        case Source::Kind::number: return make::number(types.plain, source.number, span);
        case Source::Kind::decimal: return check_decimal(context, source.number, span);
        case Source::Kind::truth: return make::number(types.truth, source.number, span);
        case Source::Kind::text:
        case Source::Kind::long_text:
            return {.kind = Expression::Kind::text, .type = types.text, .span = span, .text = source.text};
        case Source::Kind::none: return make::number(types.none, 0, span);
        case Source::Kind::self:
            return context.self ? *context.self : context.fail(span, "'self' means something only inside an actor");
        case Source::Kind::name: return check_name(context, source, hint);
        case Source::Kind::unary: return check_unary(context, source, hint);
        case Source::Kind::binary: return check_binary(context, source, hint);
        case Source::Kind::choice: return check_choice(context, source, hint);
        case Source::Kind::call: return check_call(context, source, hint);
        case Source::Kind::member: return check_member(context, source, hint);
        case Source::Kind::index: return check_index(context, source);
        case Source::Kind::list: return check_list(context, source, element_hint(hint));
        case Source::Kind::comprehension: return check_comprehension(context, source, element_hint(hint));
        case Source::Kind::legend: return check_legend(context, source);
        case Source::Kind::range_until:
        case Source::Kind::range_to: return context.fail(span, "a range belongs after 'for NAME in'");
        default: return context.invalid(span);
    }
}

}  // namespace

Expression check_expression(Context& context, const Source& source, const Type* hint) {
    const Descent descent(context.program, source.span);
    if (!descent.allowed()) return context.invalid(source.span);
    Expression checked = check_form(context, source, hint);
    const bool is_copy =
        source.operands.empty() || source.kind == Source::Kind::member || source.kind == Source::Kind::index;
    if (is_copy && !checked.is_number() && is_constant(checked)) spend_on(context.program, checked, source.span);
    // A map keeps its own place, wherever it is named, so that a packer can point into it.
    if (checked.kind != Expression::Kind::text || checked.text.find('\n') == std::string::npos)
        checked.span = source.span;
    return checked;
}

Expression finish_list(Context& context, std::vector<Expression> items, const Type* element, Span span) {
    if (element == nullptr) element = infer_element(context, items);
    if (size_of(*element) * items.size() > largest_table)
        return context.fail(span, "a table can have at most {} bytes", largest_table);
    bool has_error = element->is_error();
    for (Expression& item : items) {
        item = require_constant(context, coerce(context, std::move(item), element));
        has_error |= item.is_error();
    }
    if (has_error) return context.invalid(span);
    const Type* type = context.types.array_of(element, static_cast<std::uint32_t>(items.size()));
    return {.kind = Expression::Kind::list, .type = type, .span = span, .operands = std::move(items)};
}

Expression check_as(Context& context, const Source& source, const Type* wanted) {
    return coerce(context, check_expression(context, source, wanted), wanted);
}

Expression check_condition(Context& context, const Source& source) {
    return as_condition(context, check_expression(context, source));
}

void narrow_locals(Context& context, const Source& condition) {
    if (condition.kind != Source::Kind::binary) return;
    if (condition.op == Operator::both) {
        for (const Source& side : condition.operands) narrow_locals(context, side);
    }
    if (condition.op != Operator::is || condition.operands[0].kind != Source::Kind::name) return;
    if (condition.operands[1].kind != Source::Kind::name) return;
    const LocalName* local = context.find_local(condition.operands[0].text);
    const Symbol* kind = find_type(context, condition.operands[1].text);
    if (local == nullptr || kind == nullptr) return;
    if (local->value.type->kind != Type::Kind::actor || kind->type->kind != Type::Kind::actor) return;
    if (local->value.type->owner->is_built_on(kind->type->owner)) return;
    context.locals.push_back({local->name, make::convert(local->value, kind->type)});
}

}  // namespace pulo::front
