#include "asm/expression.hpp"

#include "asm/spelling.hpp"
#include "base/text.hpp"

namespace pulo::assembly {
namespace {

using Operator = Formula::Operator;

/// In the order of `Operator`. Higher binds tighter.
constexpr int precedences[] = {6, 6, 7, 7, 7, 5, 5, 4, 2, 3, 1, 1, 1, 1, 1, 1};
constexpr int deepest_expression = 100;

class Evaluator {
public:
    Evaluator(Tokens tokens, const Lookup& lookup, Program& program)
        : tokens_(tokens), lookup_(lookup), program_(program) {}

    Result<Value> whole() {
        auto value = binary(1, 0);
        if (value && !tokens_.empty()) return failure("expected an operator, a comma or the end of the line");
        return value;
    }

private:
    bool accept(std::string_view mark) {
        if (tokens_.empty() || !tokens_[0].is(mark)) return false;
        tokens_ = tokens_.subspan(1);
        return true;
    }

    Value combine(Operator operation, Value left, Value right) {
        if (left.is_number() && right.is_number()) return number(calculate(operation, left.offset, right.offset));
        if (operation == Operator::add && left.is_number()) std::swap(left, right);
        const bool shifts_address = operation == Operator::add || operation == Operator::subtract;
        if (shifts_address && right.is_number() && left.half == Half::whole) {
            return address_of(left.symbol, calculate(operation, left.offset, right.offset));
        }
        return address_of(program_.symbols.add({.formula = Formula{operation, left, right}}));
    }

    Value half_of(Value value, Half half) {
        if (!value.is_number() && value.half == Half::whole) return {value.symbol, value.offset, half};
        const Value shifted = half == Half::high ? combine(Operator::shift_right, value, number(8)) : value;
        return combine(Operator::bit_and, shifted, number(0xFF));
    }

    Result<Value> binary(int loosest, int depth) {
        auto left = unary(depth);
        while (left && !tokens_.empty() && tokens_[0].kind == Token::Kind::mark) {
            const auto operation = find_name<Operator>(operator_names, tokens_[0].spelling);
            if (!operation || precedences[index(*operation)] < loosest) break;
            tokens_ = tokens_.subspan(1);
            if (!left->is_number()) ++depth;  // the linker's formula grows deeper with each operator
            auto right = binary(precedences[index(*operation)] + 1, depth + 1);
            if (!right) return right;
            left = combine(*operation, *left, *right);
        }
        return left;
    }

    Result<Value> unary(int depth) {
        if (depth > deepest_expression) return failure("this expression is too long, or nested too deeply");
        const auto apply = [&](Operator operation, std::int32_t left) {
            return unary(depth + 1).map([&](Value right) { return combine(operation, number(left), right); });
        };
        if (accept("+")) return unary(depth + 1);
        if (accept("-")) return apply(Operator::subtract, 0);
        if (accept("~")) return apply(Operator::bit_xor, -1);
        if (accept("!")) return apply(Operator::equal, 0);
        if (accept("$")) return lookup_("$");
        if (accept("(")) {
            auto inner = binary(1, depth + 1);
            if (inner && !accept(")")) return failure("a ')' is missing");
            return inner;
        }
        return atom(depth);
    }

    Result<Value> atom(int depth) {
        if (tokens_.empty() || tokens_[0].kind == Token::Kind::mark || tokens_[0].kind == Token::Kind::text) {
            return failure("expected a number or a name");
        }
        const Token& token = tokens_[0];
        tokens_ = tokens_.subspan(1);
        if (token.kind == Token::Kind::value) return token.value;
        const std::string word = lower_case(token.spelling);
        if ((word == "low" || word == "high") && !tokens_.empty() && tokens_[0].is("(")) {
            const Half half = word == "low" ? Half::low : Half::high;
            return unary(depth + 1).map([&](Value value) { return half_of(value, half); });
        }
        if (find_name<Register>(register_names, word)) return failure(fmt::format("'{}' cannot be used here", word));
        return lookup_(token.spelling);
    }

    Tokens tokens_;
    const Lookup& lookup_;
    Program& program_;
};

}  // namespace

Result<Value> evaluate(Tokens tokens, const Lookup& lookup, Program& program) {
    return Evaluator(tokens, lookup, program).whole();
}

}  // namespace pulo::assembly
