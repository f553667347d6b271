#include <algorithm>

#include "front/model/make.hpp"

namespace pulo::front {
namespace {

bool is_fixed_place(const Expression& place) {
    switch (place.kind) {
        case Expression::Kind::global: return true;
        case Expression::Kind::field: return is_fixed_place(place.operands[0]);
        case Expression::Kind::index:
            return place.operands[0].type->kind == Type::Kind::array && place.operands[1].is_number() &&
                   is_fixed_place(place.operands[0]);
        default: return false;
    }
}

/// An address, give or take a number.
bool is_address(const Expression& expression) {
    if (expression.kind == Expression::Kind::address) return is_fixed_place(expression.operands[0]);
    if (expression.kind == Expression::Kind::field) return expression.operands[0].kind == Expression::Kind::text;
    return expression.kind == Expression::Kind::binary && expression.operands[1].is_number() &&
           (expression.op == Operator::add || expression.op == Operator::subtract) &&
           is_address(expression.operands[0]);
}

/// `low` or `high` of an address.
bool is_address_byte(const Expression& expression) {
    if (expression.kind != Expression::Kind::convert || expression.type->is_word()) return false;
    const Expression& word = expression.operands[0];
    const bool is_high = word.kind == Expression::Kind::binary && word.op == Operator::shift_right &&
                         word.operands[1].is_number() && word.operands[1].number == 8;
    return is_address(is_high ? word.operands[0] : word);
}

std::int64_t divide_down(std::int64_t a, std::int64_t b) {
    if (b == 0) return 0;
    return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

}  // namespace

bool is_constant(const Expression& expression) {
    switch (expression.kind) {
        case Expression::Kind::number:
        case Expression::Kind::text:
        case Expression::Kind::list: return true;
        case Expression::Kind::record:
            return std::all_of(expression.operands.begin(), expression.operands.end(), is_constant);
        default: return is_address(expression) || is_address_byte(expression);
    }
}

const Expression* constant_at(const Expression& place) {
    if (place.kind == Expression::Kind::global) return place.global->constant ? &*place.global->initial : nullptr;
    if (!is_fixed_place(place)) return nullptr;
    const Expression* whole = constant_at(place.operands[0]);
    const auto position = static_cast<std::size_t>(place.operands.size() > 1 ? place.operands[1].number : place.number);
    return whole != nullptr && position < whole->operands.size() ? &whole->operands[position] : nullptr;
}

bool has_effects(const Expression& expression) {
    return expression.kind == Expression::Kind::call || expression.kind == Expression::Kind::poke ||
           std::any_of(expression.operands.begin(), expression.operands.end(), has_effects);
}

bool same_constant(const Expression& a, const Expression& b) {
    return a.kind == b.kind && a.op == b.op && a.number == b.number && a.text == b.text && a.global == b.global &&
           std::equal(a.operands.begin(), a.operands.end(), b.operands.begin(), b.operands.end(), same_constant);
}

std::int64_t calculate(Operator op, std::int64_t a, std::int64_t b) {
    const std::int64_t count = std::min<std::int64_t>(b & 0xFF, 31);
    switch (op) {
        case Operator::add: return a + b;
        case Operator::subtract: return a - b;
        case Operator::multiply: return a * b;
        case Operator::divide: return divide_down(a, b);
        case Operator::remainder: return a - divide_down(a, b) * b;
        case Operator::bit_and: return a & b;
        case Operator::bit_or: return a | b;
        case Operator::bit_xor: return a ^ b;
        case Operator::shift_left: return a << count;
        case Operator::shift_right: return a >> count;
        case Operator::equal: return a == b ? 1 : 0;
        case Operator::not_equal: return a != b ? 1 : 0;
        case Operator::less: return a < b ? 1 : 0;
        case Operator::at_most: return a <= b ? 1 : 0;
        case Operator::greater: return a > b ? 1 : 0;
        case Operator::at_least: return a >= b ? 1 : 0;
        default: assert(false && "not an operator on numbers"); return 0;
    }
}

}  // namespace pulo::front
