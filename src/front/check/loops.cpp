#include "front/check/actors.hpp"
#include "front/check/conversions.hpp"
#include "front/check/expressions.hpp"
#include "front/check/names.hpp"
#include "front/check/operators.hpp"
#include "front/check/resolve.hpp"
#include "front/check/statements.hpp"

namespace pulo::front {
namespace {

using Loop = syntax::Statement;

Block check_loop_body(Context& context, const Loop& source, std::optional<Expression> element = std::nullopt) {
    const LocalScope scope(context);
    if (element) context.locals.push_back({source.binding.name.text, std::move(*element)});
    ++context.loops;
    Block body = check_block(context, source.body);
    --context.loops;
    return body;
}

Block broken_loop(Context& context, const Loop& source) {
    check_loop_body(context, source, context.invalid(source.span));
    return {make::statement(Statement::Kind::invalid, source.span)};
}

Statement stop_unless(const Types& types, Expression condition) {
    const Span span = condition.span;
    return make::when(make::opposite(types, std::move(condition)), {{Statement::Kind::stop, span}});
}

/// Works a bound out once, before the loop.
Expression held(Context& context, Expression value, Block& before) {
    if (value.is_number()) return value;
    const Local* local = context.program.add_local(value.type);
    const Span span = value.span;
    before.push_back(make::declare(local, std::move(value)));
    return make::local(local, span);
}

Block check_while(Context& context, const Loop& source) {
    Expression condition = source.operands.empty() ? make::number(context.types.truth, 1, source.span)
                                                   : check_condition(context, source.operands[0]);
    Block body = check_loop_body(context, source);
    if (condition.is_number() && condition.number == 0) return {};
    if (!condition.is_number()) body.insert(body.begin(), stop_unless(context.types, std::move(condition)));
    return make::block(make::loop(source.span, std::move(body), {}));
}

Block count_down(Context& context, Expression times, Block body, Block step, Span span) {
    const Types& types = context.types;
    const Local* left = context.program.add_local(times.type);
    const Expression now = make::local(left, span);
    const Expression zero = make::number(left->type, 0, span);
    step.push_back(make::assign(now, make::binary(types, Operator::subtract, now, make::number(left->type, 1, span))));
    step.push_back(stop_unless(types, make::binary(types, Operator::not_equal, now, zero)));
    Expression has_any =
        make::binary(types, left->type->is_signed() ? Operator::greater : Operator::not_equal, now, zero);
    return make::block(make::declare(left, std::move(times)),
                       make::when(std::move(has_any), make::block(make::loop(span, std::move(body), std::move(step)))));
}

Block check_repeat(Context& context, const Loop& source) {
    Expression times = settle(context, check_expression(context, source.operands[0]), context.types.u8);
    if (!times.type->is_whole()) times = coerce(context, std::move(times), context.types.i16);
    return count_down(context, std::move(times), check_loop_body(context, source), {}, source.span);
}

Block check_range_loop(Context& context, const Loop& source) {
    const syntax::Expression& range = source.operands[0];
    const Type* declared = source.binding.type ? resolve_type(context, *source.binding.type) : nullptr;
    Expression first = check_expression(context, range.operands[0], declared);
    Expression bound = check_expression(context, range.operands[1], declared);
    // A constant end may be one past what the counter can hold, as in `0 until 256` for a u8.
    const bool to_last = range.kind == syntax::Expression::Kind::range_to;
    const bool shorten = !to_last && declared != nullptr && bound.is_number() && bound.number == declared->most() + 1;
    if (shorten) --bound.number;
    if (declared != nullptr) {
        first = coerce(context, std::move(first), declared);
        bound = coerce(context, std::move(bound), declared);
    } else if (first.type == context.types.plain) {
        bound = settle(context, std::move(bound));
    }
    if (!unify(context, first, bound, Operator::less)) return broken_loop(context, source);
    if (!first.type->is_whole()) {
        context.fail(range.span, "a loop counts in whole numbers, but this is {}", describe(*first.type));
        return broken_loop(context, source);
    }
    if (first.is_number() && bound.is_number() && first.number > bound.number + 1) {
        context.warn(range.span, "this loop never runs, because it only counts up");
    }
    const Local* counter = context.program.add_local(first.type);
    Block made;
    first = held(context, std::move(first), made);
    bound = held(context, std::move(bound), made);
    first.span = source.span;
    const bool inclusive = to_last || shorten;
    Block body = check_loop_body(context, source, make::local(counter, source.binding.name.span));
    made.push_back(make::when(
        make::binary(context.types, inclusive ? Operator::at_most : Operator::less, first, bound),
        (inclusive ? make::count_to : make::count_until)(context.program, counter, first, bound, std::move(body))));
    return made;
}

Block check_owner_loop(Context& context, const Loop& source, const Owner& owner) {
    Program& program = context.program;
    const Local* each = program.add_local(owner.type);
    Block body = check_loop_body(context, source, make::local(each, source.span));
    if (owner.is_actor()) return for_each_living(program, owner, each, std::move(body), source.span);
    if (owner.members.empty()) return {};
    return make::count_to(program, each, make::member(owner.members.front(), source.span),
                          make::member(owner.members.back(), source.span), std::move(body));
}

Block check_array_loop(Context& context, const Loop& source, Expression array) {
    Program& program = context.program;
    array = make::stored(program, std::move(array));
    const bool changes = can_change(array);
    const std::uint32_t length = array.type->length;
    const Local* whole = program.add_local(array.type, changes);
    const Local* element = program.add_local(array.type->element, changes);
    const Local* index = make::index_for(program, length);
    Block body = check_loop_body(context, source, make::local(element, source.span));
    body.insert(body.begin(), make::bind(element, make::element(program, make::local(whole, source.span),
                                                                make::local(index, source.span))));
    Block made = make::count_indexes(program, index, length, std::move(body), source.span);
    made.insert(made.begin(), make::bind(whole, std::move(array)));
    return made;
}

/// Walks the view's address, which is much cheaper than indexing it.
Block check_view_loop(Context& context, const Loop& source, Expression view) {
    Program& program = context.program;
    const Types& types = context.types;
    const Span span = source.span;
    const Local* element = program.add_local(view.type->element);
    const Local* cursor = program.add_local(types.u16);
    const Expression at = make::local(cursor, span);
    const Expression size = make::number(types.u16, static_cast<std::int64_t>(size_of(*element->type)), span);
    Block made;
    view = held(context, std::move(view), made);
    made.push_back(make::declare(cursor, make::field(view, 0)));
    Block body = check_loop_body(context, source, make::local(element, span));
    body.insert(body.begin(), make::declare(element, make::node(Expression::Kind::memory, element->type, span, at)));
    made.push_back(
        make::group(span, count_down(context, make::convert(make::field(view, 1), types.u16), std::move(body),
                                     {make::assign(at, make::binary(types, Operator::add, at, size))}, span)));
    return made;
}

Block check_for(Context& context, const Loop& source) {
    const syntax::Expression& subject = source.operands[0];
    if (subject.is_range()) return check_range_loop(context, source);
    if (source.binding.type)
        context.fail(source.binding.type->name.span, "only a loop over a range can be given a type");
    if (subject.kind == syntax::Expression::Kind::name && context.find_local(subject.text) == nullptr) {
        Symbol* nearest = find_symbol(context, subject.text);
        Symbol* type = find_type(context, subject.text);
        const bool names_sequence =
            nearest != type && resolve(context.program, *nearest, subject.span) && nearest->type->element != nullptr;
        if (type != nullptr && type->as<Owner>() != nullptr && !names_sequence)
            return check_owner_loop(context, source, *type->as<Owner>());
    }
    if (subject.kind == syntax::Expression::Kind::call && subject.operands[0].text == "range" &&
        find_symbol(context, "range") == nullptr) {
        context.fail(subject.span, "write a range as '1 to 10' or '0 until 10'");
        return broken_loop(context, source);
    }
    Expression sequence = check_expression(context, subject);
    if (sequence.type->kind == Type::Kind::array) return check_array_loop(context, source, std::move(sequence));
    if (sequence.type->kind == Type::Kind::view) return check_view_loop(context, source, std::move(sequence));
    if (!sequence.is_error()) {
        context.fail(subject.span,
                     "{} is {}; a 'for' goes through a range such as '1 to 10', an array or a kind of actor",
                     context.quote(subject.span), describe(*sequence.type));
    }
    return broken_loop(context, source);
}

}  // namespace

Block check_loop(Context& context, const Loop& source) {
    if (source.kind == Loop::Kind::each) return check_for(context, source);
    return source.kind == Loop::Kind::repeat ? check_repeat(context, source) : check_while(context, source);
}

}  // namespace pulo::front
