#include "syntax/grammar.hpp"
#include "syntax/habits.hpp"

namespace pulo::syntax {
namespace {

using Step = Statement::Kind;

/// `loop`, `repeat` and `match` are also fine names, so they count as keywords only on a line that opens a block.
bool accept_block_word(Cursor& cursor, std::string_view word) {
    if (!cursor.at(word)) return false;
    std::size_t ahead = 1;
    while (cursor.peek(ahead).kind < Token::Kind::line_end && !cursor.at("{", ahead) && !cursor.at("}", ahead)) ++ahead;
    if (cursor.peek(ahead).kind == Token::Kind::line_end) ++ahead;
    return cursor.at("{", ahead) && cursor.accept(word);
}

void parse_if(Cursor& cursor, Statement& statement) {
    statement.kind = Step::choose;
    do {
        Arm& arm = statement.arms.emplace_back();
        arm.tests.push_back(parse_expression(cursor));
        arm.body = parse_block(cursor);
        if (!cursor.accept_continuation("else")) return;
    } while (cursor.accept("if"));
    statement.arms.push_back({{}, parse_block(cursor)});
}

void parse_match(Cursor& cursor, Statement& statement) {
    statement.kind = Step::match;
    statement.operands.push_back(parse_expression(cursor));
    cursor.braced_lines([&] {
        if (!statement.arms.empty() && statement.arms.back().tests.empty()) {
            cursor.fail(cursor.peek().span, "nothing can follow the 'else' of a match");
        }
        Arm arm;
        if (!cursor.accept("else")) arm.tests = parse_expressions(cursor);
        arm.body = parse_block(cursor);
        if (!cursor.failed() || cursor.end_line()) statement.arms.push_back(std::move(arm));
    });
}

void parse_loop(Cursor& cursor, Statement& statement, Step step, bool has_operand) {
    statement.kind = step;
    if (has_operand) statement.operands.push_back(parse_range_or_expression(cursor));
    statement.body = parse_block(cursor);
}

/// A name that cannot start a statement may be a keyword, mistyped.
void explain_stray_name(Cursor& cursor, const Expression& name) {
    const std::vector<std::string> keywords{"if",    "else", "while", "for",    "loop",   "repeat",
                                            "match", "var",  "const", "return", "else if"};
    const std::string guess = suggest(name.text, keywords);
    const bool value_follows = cursor.peek().kind != Token::Kind::symbol;
    if (name.text == "on") {
        cursor.fail(name.span, "a handler cannot stand inside a function or another handler");
    } else if (!guess.empty()) {
        cursor.fail(name.span, fmt::format("'{}' cannot start a statement{}", name.text, guess));
    } else if (value_follows) {
        cursor.fail(name.span, fmt::format("to call a function, write {0}(...); to change a variable, write {0} = ...; "
                                           "a setting goes outside handlers",
                                           name.text));
    }
}

void parse_simple(Cursor& cursor, Statement& statement) {
    statement.operands.push_back(parse_expression(cursor));
    const std::optional<Operator> update = update_operator(cursor.peek());
    if (update || cursor.at("=")) {
        cursor.take();
        statement.kind = update ? Step::update : Step::assign;
        statement.op = update.value_or(Operator::add);
        cursor.continue_line();
        statement.operands.push_back(parse_expression(cursor));
        return;
    }
    statement.kind = Step::evaluate;
    const Expression& first = statement.operands[0];
    if (first.kind == Expression::Kind::name && !cursor.at_line_end()) explain_stray_name(cursor, first);
}

Statement parse_statement(Cursor& cursor) {
    Statement statement{.span = cursor.peek().span};
    if (cursor.at("var") || cursor.at("const")) {
        statement.kind = cursor.take().text == "var" ? Step::variable : Step::constant;
        statement.binding = parse_binding(cursor);
    } else if (cursor.accept("if")) {
        parse_if(cursor, statement);
    } else if (accept_block_word(cursor, "match")) {
        parse_match(cursor, statement);
    } else if (cursor.accept("while")) {
        parse_loop(cursor, statement, Step::loop, true);
    } else if (accept_block_word(cursor, "loop")) {
        parse_loop(cursor, statement, Step::loop, false);
    } else if (accept_block_word(cursor, "repeat")) {
        parse_loop(cursor, statement, Step::repeat, true);
    } else if (cursor.accept("for")) {
        if (cursor.at("(")) cursor.fail(statement.span, "a 'for' takes no ( ); write it as in: for i in 1 to 10 { }");
        statement.binding.name = cursor.expect_name("a name to count with");
        if (cursor.accept(":")) statement.binding.type = parse_type(cursor);
        cursor.expect("in");
        parse_loop(cursor, statement, Step::each, true);
    } else if (cursor.at("break") || cursor.at("continue")) {
        statement.kind = cursor.take().text == "break" ? Step::stop : Step::next;
    } else if (cursor.accept("return")) {
        statement.kind = Step::leave;
        if (!cursor.at_line_end()) statement.operands.push_back(parse_expression(cursor));
    } else if (cursor.at("else")) {
        cursor.fail(statement.span, "this 'else' follows no 'if'");
    } else if (cursor.at("function")) {
        cursor.fail(statement.span, "a function cannot stand inside a handler or another function");
    } else {
        parse_simple(cursor, statement);
    }
    if (cursor.end_line()) return statement;

    // A broken declaration still declares its name, so that its uses give no further messages.
    if (statement.kind != Step::variable && statement.kind != Step::constant) return {.span = statement.span};
    statement.binding = {.name = statement.binding.name, .value = Expression{.span = statement.span}};
    return statement;
}

}  // namespace

Type parse_type(Cursor& cursor) {
    Type type{cursor.expect_name("a type")};
    for (Cursor::Level level(cursor); cursor.accept("["); level.deepen()) {
        type.lengths.push_back(cursor.at("]") ? std::nullopt : std::optional(parse_expression(cursor)));
        cursor.expect("]");
    }
    return type;
}

Binding parse_binding(Cursor& cursor) {
    Binding binding{cursor.expect_name("a name")};
    if (cursor.accept(":")) binding.type = parse_type(cursor);
    if (cursor.at(Token::Kind::number) || cursor.at(Token::Kind::text)) cursor.fail_wanting("'='");
    if (cursor.accept("=")) {
        cursor.continue_line();
        binding.value = parse_expression(cursor);
    }
    return binding;
}

Block parse_block(Cursor& cursor) {
    Block block;
    cursor.braced_lines([&] { block.push_back(parse_statement(cursor)); });
    return block;
}

}  // namespace pulo::syntax
