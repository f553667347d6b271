#include "front/check/conversions.hpp"

#include "base/text.hpp"
#include "front/check/actors.hpp"

namespace pulo::front {
namespace {

constexpr int fraction_bits = 8;

std::string range_of(const Type& type) {
    if (type.kind == Type::Kind::fixed) return "a number with a fraction holds -128 to 127.99";
    return fmt::format("{} holds {} to {}", describe(type), type.least(), type.most());
}

std::string advice_for_text(const Type& wanted) {
    if (wanted.kind == Type::Kind::member && !wanted.owner->is_actor()) {
        return fmt::format("; declare it, as in '{} NAME {{ ... }}', and write its name here", wanted.name);
    }
    if (wanted.is_number() || wanted.kind == Type::Kind::truth) return "; leave out the quotes";
    return wanted.is_scalar() ? "; write its name without quotes" : "";
}

std::string advice_for_mismatch(const Types& types, const Expression& value, const Type& wanted) {
    const Type& found = *value.type;
    if (found.kind == Type::Kind::fixed && wanted.is_whole()) {
        return value.is_number() ? "; write it without a fraction"
                                 : fmt::format("; round it down with {}(...)", wanted.name);
    }
    if (found.is_whole() && wanted.is_whole()) return fmt::format("; write {}(...) to keep its low bits", wanted.name);
    if (found.kind == Type::Kind::actor && wanted.kind == Type::Kind::actor) {
        return fmt::format("; test it first with 'is {}'", wanted.name);
    }
    if (value.kind == Expression::Kind::text) return advice_for_text(wanted);
    if (&wanted == types.text && found.is_number())
        return "; a number is shown by a function of its own, such as print_number";
    if (&wanted == types.text && value.is_number()) return "; a text goes in double quotes";
    return &wanted == types.truth && &found == types.plain ? "; write 'true' or 'false'" : "";
}

Expression mismatch(Context& context, const Expression& value, const Type& wanted) {
    const Type& found = *value.type;
    if (found.kind == Type::Kind::array && wanted.kind == Type::Kind::array && found.element == wanted.element) {
        return context.fail(value.span, "this has {} values, but {} are needed", found.length, wanted.length);
    }
    return context.fail(value.span, "{} is {}, but {} is needed here{}", context.quote(value.span), describe(found),
                        describe(wanted), advice_for_mismatch(context.types, value, wanted));
}

Expression shifted(const Types& types, Operator op, Expression value) {
    Expression count = make::number(types.u8, fraction_bits, value.span);
    return make::binary(types, op, make::convert(std::move(value), types.i16), std::move(count));
}

Expression coerce_whole(Context& context, Expression value, const Type* wanted) {
    if (value.is_number()) {
        const std::int64_t scaled = wanted->kind == Type::Kind::fixed ? value.number << fraction_bits : value.number;
        if (wanted->fits(scaled)) return make::number(wanted, scaled, value.span);
        return context.fail(value.span, "{} does not fit here: {}", value.number, range_of(*wanted));
    }
    const bool loses_nothing = wanted->fits(value.type->least()) && wanted->fits(value.type->most());
    if (loses_nothing || wanted->kind == Type::Kind::fixed) return cast(context, std::move(value), wanted);
    return mismatch(context, value, *wanted);
}

Expression coerce_to_actor(Context& context, Expression value, const Type* wanted) {
    const Owner* known = value.type->kind == Type::Kind::actor ? value.type->owner : value.owner;
    if (known == nullptr || !known->is_built_on(wanted->owner)) return mismatch(context, value, *wanted);
    if (value.type->kind == Type::Kind::member) value = first_living(context.program, *value.owner, value.span);
    return make::convert(std::move(value), wanted);
}

Expression coerce_to_view(Context& context, Expression array) {
    if (array.type->length > context.types.i16->most()) return context.fail(array.span, "this is too long for a view");
    if (array.kind == Expression::Kind::list || has_address(array))
        return make::view(context.program, std::move(array));
    return context.fail(array.span, "only a constant table of records can be viewed; pass an index into this one");
}

Expression text_as_array(Context& context, const Expression& text, const Type* wanted) {
    if (!spend(context.program, text.text.size(), text.span)) return context.invalid(text.span);
    Expression list = make::node(Expression::Kind::list, nullptr, text.span);
    for (const char32_t c : code_points(text.text)) {
        list.operands.push_back(coerce(context, make::number(context.types.plain, c, text.span), context.types.u8));
    }
    list.type = context.types.array_of(context.types.u8, static_cast<std::uint32_t>(list.operands.size()));
    return coerce(context, std::move(list), wanted);
}

/// A slot or a member's number must be one that exists.
Expression cast_to_id(Context& context, Expression value, const Type* wanted) {
    Program& program = context.program;
    if (value.type->kind == Type::Kind::actor) return make::convert(std::move(value), wanted);
    const std::vector<Owner*>& members = wanted->owner->root->members;
    const auto count =
        static_cast<std::int64_t>(wanted->kind == Type::Kind::actor ? slot_count(program) : members.size() + 1);
    const Span span = value.span;
    if (value.is_number() && (value.number < 0 || value.number >= count)) {
        return context.fail(span, "there is no {} number {}; the last is {}", wanted->name, value.number, count - 1);
    }
    if (!value.is_number()) value = make::checked(std::move(value), count);
    return make::convert(std::move(value), wanted);
}

}  // namespace

Expression coerce(Context& context, Expression value, const Type* wanted) {
    value = require_value(context, std::move(value));
    const Type& found = *value.type;
    if (found.is_error() || wanted->is_error()) return context.invalid(value.span);
    if (&found == wanted) return value;
    if (found.is_whole() && wanted->is_number()) return coerce_whole(context, std::move(value), wanted);
    if (found.kind == Type::Kind::none && (wanted->kind == Type::Kind::member || wanted->kind == Type::Kind::actor)) {
        return wanted->kind == Type::Kind::member ? make::member(wanted->owner, value.span)
                                                  : make::number(wanted, 0, value.span);
    }
    if (wanted->kind == Type::Kind::actor) return coerce_to_actor(context, std::move(value), wanted);
    if (found.element != nullptr && found.element == wanted->element) {
        if (found.kind == Type::Kind::array && wanted->kind == Type::Kind::view)
            return coerce_to_view(context, std::move(value));
        if (value.kind == Expression::Kind::text) return text_as_array(context, value, wanted);
    }
    return mismatch(context, value, *wanted);
}

Expression cast(Context& context, Expression value, const Type* wanted) {
    const Types& types = context.types;
    const Type& found = *value.type;
    if (&found == wanted || !(found.is_scalar() || found.is_whole()) || !wanted->is_scalar()) {
        return coerce(context, std::move(value), wanted);
    }
    if (found.kind == Type::Kind::member && wanted->kind == Type::Kind::actor)
        return coerce(context, std::move(value), wanted);
    if (wanted->kind == Type::Kind::truth) return as_condition(context, std::move(value));
    if (found.kind == Type::Kind::fixed) value = shifted(types, Operator::shift_right, std::move(value));
    if (wanted->kind == Type::Kind::fixed) value = shifted(types, Operator::shift_left, std::move(value));
    if (wanted->owner != nullptr) return cast_to_id(context, std::move(value), wanted);
    return make::convert(std::move(value), wanted);
}

Expression settle(Context& context, Expression value, const Type* hint) {
    const Types& types = context.types;
    if (value.type == types.none) {
        if (hint != nullptr && hint->owner != nullptr) return coerce(context, std::move(value), hint);
        return context.fail(value.span, "say what this is none of, as in: var target: Actor = none");
    }
    if (value.type != types.plain) return require_value(context, std::move(value));
    if (hint != nullptr && hint->is_scalar() && hint->is_whole() && hint->fits(value.number)) {
        return make::convert(std::move(value), hint);
    }
    const bool needs_unsigned = !types.i16->fits(value.number) && types.u16->fits(value.number);
    return coerce(context, std::move(value), needs_unsigned ? types.u16 : types.i16);
}

Expression as_condition(Context& context, Expression value) {
    const Types& types = context.types;
    if (value.owner != nullptr && value.owner->is_actor() && value.owner != value.owner->root) {
        value = first_living(context.program, *value.owner, value.span);
    }
    if (value.type == types.truth || !(value.type->is_scalar() || value.type->is_whole())) {
        return coerce(context, std::move(value), types.truth);
    }
    Expression zero = make::number(value.type, 0, value.span);
    return make::binary(types, Operator::not_equal, std::move(value), std::move(zero));
}

Expression require_value(Context& context, Expression value) {
    if (value.type != context.types.nothing) return value;
    return context.fail(value.span, "{} gives no value", context.quote(value.span));
}

Expression require_constant(Context& context, Expression value) {
    if (is_constant(value)) return value;
    if (const Expression* known = constant_at(value)) {
        return spend_on(context.program, *known, value.span) ? *known : context.invalid(value.span);
    }
    return context.fail(value.span, "{} can change while the game runs, but a constant is needed here",
                        context.quote(value.span));
}

bool has_address(const Expression& place) {
    const Expression* start = &place;
    while (start->kind == Expression::Kind::field || start->kind == Expression::Kind::index) {
        if (start->operands[0].type->kind == Type::Kind::view) return start->kind == Expression::Kind::index;
        start = start->operands.data();
    }
    return start->kind == Expression::Kind::global && (place.type->leaf_count == 1 || constant_at(place) != nullptr);
}

}  // namespace pulo::front
