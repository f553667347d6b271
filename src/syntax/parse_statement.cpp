#include <algorithm>

#include "syntax/grammar.hpp"
#include "syntax/habits.hpp"

namespace pulo::syntax {
namespace {

using Step = Statement::Kind;

/// `loop`, `repeat` and `match` are also fine names, so they count as keywords only on a line that opens a block.
bool accept_block_word(Cursor& cursor, std::string_view word) {
    return cursor.at(word) && cursor.block_follows() && cursor.accept(word);
}

void parse_if(Cursor& cursor, Statement& statement) {
    statement.kind = Step::choose;
    do {
        Arm& arm = statement.arms.emplace_back();
        arm.tests.push_back(parse_expression(cursor));
        arm.body = parse_block(cursor);
        if (!cursor.accept_continuation("else")) return;
    } while (cursor.accept("if"));
    if (!cursor.at("{") && !cursor.at_line_end() && cursor.block_follows()) {
        cursor.fail(cursor.peek().span, "'else' takes no condition; to test something more, write 'else if'");
    }
    statement.arms.push_back({{}, parse_block(cursor)});
}

void parse_match(Cursor& cursor, Statement& statement) {
    statement.kind = Step::match;
    statement.operands.push_back(parse_expression(cursor));
    cursor.braced_lines([&] {
        if (!statement.arms.empty() && statement.arms.back().tests.empty()) {
            cursor.fail(cursor.peek().span, "nothing can follow the 'else' of a match");
        }
        if (cursor.at("case") && cursor.peek(1).kind != Token::Kind::symbol) {
            cursor.fail(cursor.peek().span, "leave out 'case', and write each choice as in: 1, 2 { }");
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

void parse_repeat(Cursor& cursor, Statement& statement) {
    if (cursor.at("{") || (cursor.at("until") && !cursor.at("{", 1))) {
        cursor.fail(statement.span,
                    "'repeat' takes a number of times; to go on until something holds, write: while not CONDITION { }");
    }
    parse_loop(cursor, statement, Step::repeat, true);
}

void parse_for(Cursor& cursor, Statement& statement) {
    if (cursor.at("(") || cursor.at("var")) {
        cursor.fail(statement.span, "a 'for' takes no ( ) and no 'var'; write it as in: for i in 1 to 10 { }");
    }
    statement.binding.name = cursor.expect_name("a name to count with");
    if (cursor.accept(":")) statement.binding.type = parse_type(cursor);
    cursor.expect("in");
    parse_loop(cursor, statement, Step::each, true);
}

/// A statement that goes on after its first expression may start with a keyword that is mistyped, or another
/// language's.
void explain_stray_start(Cursor& cursor, const Expression& first) {
    if (first.kind == Expression::Kind::number)
        return cursor.fail(first.span, "Pulo's lines have no numbers; remove it");
    const bool heads_block = first.kind == Expression::Kind::call && cursor.at("{");
    const Expression& name = heads_block ? first.operands[0] : first;
    if (name.kind != Expression::Kind::name) return;
    const std::vector<std::string> keywords{"if",  "else",  "while",  "for",     "loop",  "repeat", "match",
                                            "var", "const", "return", "else if", "spawn", "remove"};
    const bool is_known = std::count(keywords.begin(), keywords.end(), name.text) > 0;
    const std::string guess = is_known ? "" : suggest_in_code(name.text, keywords);
    if (name.text == "on") {
        cursor.fail(name.span, "a handler cannot stand inside a function or another handler");
    } else if (name.text == "loop" || name.text == "repeat" || name.text == "match") {
        cursor.fail(name.span, fmt::format("'{}' needs a block; put what follows between {{ and }}", name.text));
    } else if (!guess.empty() && (cursor.at("{") || cursor.at(":") || !cursor.at(Token::Kind::symbol))) {
        cursor.fail(name.span, fmt::format("'{}' cannot start a statement{}", name.text, guess));
    } else if (!cursor.at(Token::Kind::symbol)) {
        cursor.fail(name.span, fmt::format("to call a function, write {0}(...); to change a variable, write {0} = ...; "
                                           "a setting goes outside handlers",
                                           name.text));
    }
}

/// `lives =- 1` is sound, but seldom meant.
void warn_if_signs_are_swapped(Cursor& cursor, Span equals) {
    const Span sign = cursor.peek().span;
    if (!cursor.at("-") || sign.begin != equals.end || sign.end == cursor.peek(1).span.begin) return;
    cursor.diagnostics().warning(equals, "this sets the variable to a negative value; to subtract, write '-='");
}

void parse_simple(Cursor& cursor, Statement& statement) {
    if (cursor.at("-") && cursor.at("-", 1)) {
        cursor.fail(statement.span, "Pulo has no '--'; write '-= 1' after a variable, or // before a comment");
    }
    statement.operands.push_back(parse_expression(cursor));
    const std::optional<Operator> update = update_operator(cursor.peek());
    if (update || cursor.at("=")) {
        const Span sign = cursor.take().span;
        if (!update) warn_if_signs_are_swapped(cursor, sign);
        statement.kind = update ? Step::update : Step::assign;
        statement.op = update.value_or(Operator::add);
        cursor.continue_line();
        statement.operands.push_back(parse_expression(cursor));
        return;
    }
    statement.kind = Step::evaluate;
    if (!cursor.at_line_end()) explain_stray_start(cursor, statement.operands[0]);
}

Statement parse_statement(Cursor& cursor) {
    Statement statement{.span = cursor.peek().span};
    if (cursor.at("var") || cursor.at("const")) {
        statement.kind = cursor.take().text == "var" ? Step::variable : Step::constant;
        statement.binding = parse_lone_binding(cursor);
    } else if (cursor.accept("if")) {
        parse_if(cursor, statement);
    } else if (accept_block_word(cursor, "match")) {
        parse_match(cursor, statement);
    } else if (cursor.accept("while")) {
        parse_loop(cursor, statement, Step::loop, true);
    } else if (accept_block_word(cursor, "loop")) {
        parse_loop(cursor, statement, Step::loop, false);
    } else if (accept_block_word(cursor, "repeat")) {
        parse_repeat(cursor, statement);
    } else if (cursor.accept("for")) {
        parse_for(cursor, statement);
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

Binding parse_lone_binding(Cursor& cursor) {
    Binding binding = parse_binding(cursor);
    const Span next = cursor.peek().span;
    if (cursor.at(",")) cursor.fail(next, "declare each name on its own line, and write numbers as in 1000 or 1.5");
    if (binding.type || binding.value || cursor.at("at") || cursor.at("align")) return binding;
    if (cursor.at("[")) cursor.fail(next, fmt::format("declare an array as in: var {}: int[10]", binding.name.text));
    if (cursor.at_name() || cursor.at("-")) {
        cursor.fail(next, "a name is one word, and any type follows a colon, as in: var top_speed: int = 1");
    }
    return binding;
}

Block parse_block(Cursor& cursor) {
    Block block;
    cursor.braced_lines([&] { block.push_back(parse_statement(cursor)); });
    return block;
}

}  // namespace pulo::syntax
