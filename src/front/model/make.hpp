// Makes checked code from parts whose types are already right, and folds what is constant.
#pragma once

#include "front/model/program.hpp"

namespace pulo::front::make {

template <class... Operands>
Expression node(Expression::Kind kind, const Type* type, Span span, Operands... operands) {
    Expression expression{.kind = kind, .type = type, .span = span};
    (expression.operands.push_back(std::move(operands)), ...);
    return expression;
}

template <class... Operands>
Statement statement(Statement::Kind kind, Span span, Operands... operands) {
    Statement made{.kind = kind, .span = span};
    (made.operands.push_back(std::move(operands)), ...);
    return made;
}

/// Moves the statements in, where a list in braces would copy them.
template <class... Statements>
Block block(Statements... statements) {
    Block made;
    (made.push_back(std::move(statements)), ...);
    return made;
}

Expression number(const Type* type, std::int64_t value, Span span);
/// A member or kind as a constant. A root is `none`.
Expression member(Owner* owner, Span span);
/// What a variable of this type holds if it is given nothing. The type holds no array.
Expression zero(const Type* type, Span span);
Expression local(const Local* local, Span span);
Expression global(Global* global, Span span);
Expression field(Expression record, std::size_t position);
Expression element(Program& program, Expression sequence, Expression index);
/// An index that the VM checks against a length.
Expression checked(Expression index, std::int64_t length);
Expression convert(Expression scalar, const Type* type);
Expression binary(const Types& types, Operator op, Expression left, Expression right);
Expression logical(Expression::Kind both_or_either, Expression left, Expression right);
Expression opposite(const Types& types, Expression truth);
Expression choice(Expression condition, Expression yes, Expression no);
Expression call(Function* function, std::vector<Expression> arguments, Span span);

/// A list becomes a constant table in memory; anything else stays as it is.
Expression stored(Program& program, Expression value, const std::string& name = "table");
Expression view(Program& program, Expression array);

Statement declare(const Local* local, Expression value);
/// Makes `local` another name for a place.
Statement bind(const Local* local, Expression place);
Statement assign(Expression place, Expression value);
/// `if condition { body }`
Statement when(Expression condition, Block body);
/// Counting loops, which test at the bottom, so their range must not be empty.
Block count_until(Program& program, const Local* counter, Expression first, Expression end, Block body);
Block count_to(Program& program, const Local* counter, Expression first, Expression last, Block body);
/// A loop over the indexes of an array, with a counter from `index_for`.
Block count_indexes(Program& program, const Local* counter, std::uint32_t length, Block body, Span span);
const Local* index_for(Program& program, std::uint32_t length);
Statement loop(Span span, Block body, Block step);
/// A block as one statement.
Statement group(Span span, Block body);

/// The result of `use`, which may mention the value many times though it is worked out once.
template <class Use>
Expression with(Program& program, Expression value, const Use& use) {
    if (value.is_number()) return use(value);
    const Local* name = program.add_local(value.type);
    Expression result = use(local(name, value.span));
    const Type* type = result.type;
    const Span span = value.span;
    Expression made = node(Expression::Kind::with, type, span, std::move(value), std::move(result));
    made.local = name;
    return made;
}

}  // namespace pulo::front::make

namespace pulo::front {

/// Whether it is known before the game runs. Addresses count, though only the linker knows their numbers.
bool is_constant(const Expression& expression);
/// The value of a constant table, or of a part of one at constant indexes. Null for any other place.
const Expression* constant_at(const Expression& place);
bool has_effects(const Expression& expression);
/// Whether two constants are sure to be equal.
bool same_constant(const Expression& a, const Expression& b);
/// The exact result of an operator on two numbers, with comparisons as 0 or 1.
std::int64_t calculate(Operator op, std::int64_t a, std::int64_t b);

constexpr bool is_comparison(Operator op) { return op >= Operator::equal && op <= Operator::at_least; }
constexpr bool is_shift(Operator op) { return op == Operator::shift_left || op == Operator::shift_right; }

}  // namespace pulo::front
