#include <array>

#include "syntax/grammar.hpp"

namespace pulo::syntax {
namespace {

using Form = Expression::Kind;

struct Infix {
    std::string_view text;
    Operator op;
    int strength;
};

constexpr int not_strength = 3;
constexpr int comparison_strength = 4;
constexpr int prefix_strength = 11;

constexpr std::array<Infix, 19> infixes = {{
    {"or", Operator::either, 1},     {"and", Operator::both, 2},       {"==", Operator::equal, 4},
    {"!=", Operator::not_equal, 4},  {"<", Operator::less, 4},         {"<=", Operator::at_most, 4},
    {">", Operator::greater, 4},     {">=", Operator::at_least, 4},    {"is", Operator::is, 4},
    {"|", Operator::bit_or, 5},      {"^", Operator::bit_xor, 6},      {"&", Operator::bit_and, 7},
    {"<<", Operator::shift_left, 8}, {">>", Operator::shift_right, 8}, {"+", Operator::add, 9},
    {"-", Operator::subtract, 9},    {"*", Operator::multiply, 10},    {"/", Operator::divide, 10},
    {"%", Operator::remainder, 10},
}};

constexpr std::array<Infix, 3> prefixes = {{
    {"not", Operator::opposite, not_strength},
    {"-", Operator::negate, prefix_strength},
    {"~", Operator::complement, prefix_strength},
}};

constexpr std::array<std::pair<Token::Kind, Form>, 5> literals = {{
    {Token::Kind::number, Form::number},
    {Token::Kind::character, Form::number},
    {Token::Kind::decimal, Form::decimal},
    {Token::Kind::text, Form::text},
    {Token::Kind::long_text, Form::long_text},
}};

template <class... Operands>
Expression node(Form form, Span span, Operands... operands) {
    Expression expression{form, span};
    (expression.operands.push_back(std::move(operands)), ...);
    return expression;
}

/// Items between commas, up to and with the closing bracket. A last comma is allowed.
void parse_items(Cursor& cursor, std::vector<Expression>& items, std::string_view closer) {
    while (!cursor.at(closer) && !cursor.failed()) {
        items.push_back(parse_expression(cursor));
        if (!cursor.accept(",")) break;
    }
    if (!cursor.accept(closer)) cursor.fail_wanting(fmt::format("',' or '{}'", closer));
}

Expression parse_list(Cursor& cursor, Span start) {
    Expression list = node(Form::list, start);
    if (!cursor.at("]")) list.operands.push_back(parse_expression(cursor));
    if (cursor.accept("for")) {
        list.kind = Form::comprehension;
        list.text = cursor.expect_name("a name to count with").text;
        cursor.expect("in");
        list.operands.push_back(parse_range_or_expression(cursor));
        if (!list.operands.back().is_range()) cursor.fail_wanting("'to' or 'until'");
        cursor.expect("]");
    } else if (cursor.accept(",")) {
        parse_items(cursor, list.operands, "]");
    } else if (!cursor.accept("]")) {
        cursor.fail_wanting("',' or ']'");
    }
    list.span = cursor.since(start);
    return list;
}

Expression parse_choice(Cursor& cursor, Span start) {
    Expression choice = node(Form::choice, start, parse_expression(cursor));
    for (const std::string_view word : {"then", "else"}) {
        if (!cursor.accept_continuation(word)) cursor.fail_wanting(fmt::format("'{}'", word));
        cursor.continue_line();
        choice.operands.push_back(parse_expression(cursor));
    }
    choice.span = cursor.since(start);
    return choice;
}

Expression parse_primary(Cursor& cursor) {
    const Span start = cursor.peek().span;
    for (const auto& [kind, form] : literals) {
        if (!cursor.at(kind)) continue;
        const Token& token = cursor.take();
        return {.kind = form, .span = start, .text = token.text, .number = token.number};
    }
    if (cursor.at_name()) return {.kind = Form::name, .span = start, .text = cursor.take().text};
    if (cursor.accept("true")) return {.kind = Form::truth, .span = start, .number = 1};
    if (cursor.accept("false")) return node(Form::truth, start);
    if (cursor.accept("none")) return node(Form::none, start);
    if (cursor.accept("self")) return node(Form::self, start);
    if (cursor.accept("if")) return parse_choice(cursor, start);
    if (cursor.accept("[")) return parse_list(cursor, start);
    if (cursor.accept("(")) {
        Expression inner = parse_expression(cursor);
        cursor.expect(")");
        return inner;
    }
    if (cursor.at(".") && cursor.peek(1).kind == Token::Kind::number) {
        cursor.fail(start, "write a digit before the point, as in 0.5");
    }
    if (cursor.at("{") && cursor.at(",", 2)) cursor.fail(start, "a list goes between [ and ]");
    cursor.fail_wanting("a value");
    return node(Form::invalid, start);
}

Expression parse_postfix(Cursor& cursor) {
    Expression left = parse_primary(cursor);
    for (Cursor::Level level(cursor);; level.deepen()) {
        const Span start = left.span;
        if (cursor.accept("(")) {
            left = node(Form::call, start, std::move(left));
            parse_items(cursor, left.operands, ")");
        } else if (cursor.accept("[")) {
            left = node(Form::index, start, std::move(left), parse_range_or_expression(cursor));
            cursor.expect("]");
        } else if (cursor.accept(".")) {
            left = node(Form::member, start, std::move(left));
            left.text = cursor.expect_name("a name").text;
        } else {
            return left;
        }
        left.span = cursor.since(start);
    }
}

const Infix* next_infix(const Cursor& cursor) {
    if (cursor.at(",") || cursor.at(")") || cursor.at(Token::Kind::line_end)) return nullptr;  // the usual cases
    for (const Infix& infix : infixes) {
        if (cursor.at(infix.text)) return &infix;
    }
    return nullptr;
}

Expression parse_operators(Cursor& cursor, int weakest);

Expression parse_prefix(Cursor& cursor) {
    const Span start = cursor.peek().span;
    for (const Infix& prefix : prefixes) {
        if (!cursor.accept(prefix.text)) continue;
        Expression unary = node(Form::unary, start, parse_operators(cursor, prefix.strength));
        unary.op = prefix.op;
        unary.span = cursor.since(start);
        return unary;
    }
    return parse_postfix(cursor);
}

Expression parse_operators(Cursor& cursor, int weakest) {
    Cursor::Level level(cursor);
    Expression left = parse_prefix(cursor);
    int last_strength = 0;
    for (const Infix* infix = nullptr; (infix = next_infix(cursor)) != nullptr && infix->strength >= weakest;) {
        if (infix->strength == comparison_strength && last_strength == comparison_strength) {
            cursor.fail(cursor.peek().span, "comparisons cannot be chained; join two of them with 'and'");
        }
        if (cursor.at("-") && cursor.at("-", 1) &&
            (cursor.peek(2).kind >= Token::Kind::line_end || cursor.at("}", 2))) {
            cursor.fail(cursor.peek().span, "write '-= 1' in place of '--'");
        }
        if (cursor.at("is") && cursor.at("not", 1)) {
            cursor.fail(cursor.peek().span, "write '!=' for 'is not equal to', and for an actor: not other is Coin");
        }
        last_strength = infix->strength;
        cursor.take();
        cursor.continue_line();
        level.deepen();
        const Span start = left.span;
        left = node(Form::binary, start, std::move(left), parse_operators(cursor, infix->strength + 1));
        left.op = infix->op;
        left.span = cursor.since(start);
    }
    return left;
}

}  // namespace

Expression parse_expression(Cursor& cursor) {
    Expression expression = parse_operators(cursor, 0);
    return cursor.failed() ? node(Form::invalid, expression.span) : std::move(expression);
}

Expression parse_range_or_expression(Cursor& cursor) {
    Expression first = parse_expression(cursor);
    if (!cursor.at("to") && !cursor.at("until")) return first;
    const Form form = cursor.take().text == "to" ? Form::range_to : Form::range_until;
    const Span start = first.span;
    Expression range = node(form, start, std::move(first), parse_expression(cursor));
    range.span = cursor.since(start);
    return range;
}

std::vector<Expression> parse_expressions(Cursor& cursor) {
    std::vector<Expression> expressions;
    expressions.push_back(parse_expression(cursor));
    while (cursor.accept(",")) {
        cursor.continue_line();
        expressions.push_back(parse_expression(cursor));
    }
    return expressions;
}

std::optional<Operator> update_operator(const Token& token) {
    const std::string_view text = token.text;
    if (token.kind != Token::Kind::symbol || !text.ends_with('=')) return std::nullopt;
    for (const Infix& infix : infixes) {
        if (infix.strength > comparison_strength && infix.text == text.substr(0, text.size() - 1)) return infix.op;
    }
    return std::nullopt;
}

}  // namespace pulo::syntax
