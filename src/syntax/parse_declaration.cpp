#include <array>

#include "syntax/grammar.hpp"
#include "syntax/habits.hpp"

namespace pulo::syntax {
namespace {

using Sort = Declaration::Kind;

Expression text_between(const Cursor& cursor, Span span) {
    return {.kind = Expression::Kind::text, .span = span, .text = std::string(cursor.sources().text(span))};
}

/// Splits assembly into pieces: text, the expression in the next braces, text, and so on.
std::vector<Expression> parse_assembly(Cursor& cursor) {
    if (!cursor.at(Token::Kind::long_text)) {
        cursor.fail_wanting(R"(assembly between """ and """)");
        return {};
    }
    constexpr std::uint32_t quote = 3;
    const Span whole = cursor.take().span;
    const std::string_view text = std::string_view(cursor.sources()[whole.file].text).substr(0, whole.end - quote);
    const auto find = [&](std::string_view any, std::size_t from) {
        return static_cast<std::uint32_t>(std::min(text.find_first_of(any, from), text.size()));
    };
    std::vector<Expression> pieces;
    std::uint32_t start = whole.begin + quote;
    for (std::uint32_t at = find("{;", start); at < text.size(); at = find("{;", at)) {
        const std::uint32_t open = at;
        at = find(text[open] == ';' ? "\n" : "}\n", open);
        if (text[open] == ';') continue;
        Cursor inner({whole.file, open + 1, at}, cursor.sources(), cursor.diagnostics());
        pieces.push_back(text_between(cursor, {whole.file, start, open}));
        pieces.push_back(parse_expression(inner));
        inner.end_line();
        start = std::min(at + 1, whole.end - quote);
    }
    pieces.push_back(text_between(cursor, {whole.file, start, whole.end - quote}));
    return pieces;
}

std::vector<Name> parse_names(Cursor& cursor, std::string_view what) {
    std::vector<Name> names;
    do {
        cursor.skip_line_ends();
        names.push_back(cursor.expect_name(what));
    } while (cursor.accept(","));
    return names;
}

/// Items in braces, between commas or on lines of their own.
template <class Reader>
void parse_braced_items(Cursor& cursor, Reader read_item) {
    cursor.braced_lines([&] {
        read_item();
        if (!cursor.accept(",")) cursor.end_line();
    });
}

/// Takes a word that starts a clause, and refuses it unless the clause means something here.
bool accept_clause(Cursor& cursor, std::string_view word, bool is_allowed, std::string_view only) {
    if (cursor.at(word) && !is_allowed) cursor.fail(cursor.peek().span, fmt::format("'{}' is only for {}", word, only));
    return cursor.accept(word);
}

void parse_register(Cursor& cursor, const Declaration& function, Binding& binding) {
    if (!accept_clause(cursor, "in", function.modifiers.assembly, "an asm function")) return;
    binding.place = cursor.expect_name("a register").text;
}

void parse_use(Cursor& cursor, Declaration& declaration) {
    if (cursor.at(Token::Kind::text)) {
        declaration.kind = Sort::use_file;
        declaration.binding.name = {cursor.peek().text, cursor.take().span};
    } else {
        declaration.binding.name = cursor.expect_name("the name of a library, or of a file in quotes");
        if (cursor.at(".")) cursor.fail(declaration.name().span, "a file's name goes in double quotes");
        if (cursor.at(",")) cursor.fail(cursor.peek().span, "write a 'use' line for each");
    }
}

void parse_value(Cursor& cursor, Declaration& declaration) {
    declaration.binding = parse_lone_binding(cursor);
    const bool is_stored = declaration.kind == Sort::variable || declaration.kind == Sort::constant;
    if (accept_clause(cursor, "at", is_stored, "a variable or table")) declaration.at = parse_expression(cursor);
    if (accept_clause(cursor, "align", is_stored, "a variable or table")) {
        declaration.alignment = parse_expression(cursor);
    }
    if (!declaration.binding.value && cursor.accept("=")) declaration.binding.value = parse_expression(cursor);
}

void parse_enumeration(Cursor& cursor, Declaration& declaration) {
    declaration.binding.name = cursor.expect_name("the name of an enum");
    parse_braced_items(cursor, [&] {
        declaration.names.push_back(cursor.expect_name("a name"));
        if (cursor.at("=")) cursor.fail(cursor.peek().span, "an enum's names take no values; they count from 0");
    });
}

void parse_record(Cursor& cursor, Declaration& declaration) {
    declaration.binding.name = cursor.expect_name("the name of a record");
    parse_braced_items(cursor, [&] { declaration.parameters.push_back(parse_binding(cursor)); });
}

void parse_signature(Cursor& cursor, Declaration& declaration) {
    declaration.binding.name = cursor.expect_name("a name");
    declaration.has_parentheses = cursor.accept("(");
    if (!declaration.has_parentheses) return;
    while (!cursor.at(")")) {
        Binding& parameter = declaration.parameters.emplace_back(parse_binding(cursor));
        parse_register(cursor, declaration, parameter);
        if (cursor.at_name())
            cursor.fail(parameter.name.span,
                        "put a comma between parameters, and a type after its name, as in (n: int, m: int)");
        if (!cursor.accept(",")) break;
    }
    cursor.expect(")");
}

void parse_function(Cursor& cursor, Declaration& declaration) {
    parse_signature(cursor, declaration);
    const bool is_assembly = declaration.modifiers.assembly;
    const bool has_body = !is_assembly && !declaration.modifiers.host;
    if (cursor.at(":") && cursor.at_name(1)) cursor.fail(cursor.peek().span, "write '->' before the type of a result");
    if (cursor.accept("->")) declaration.binding.type = parse_type(cursor);
    parse_register(cursor, declaration, declaration.binding);
    while (true) {
        if (accept_clause(cursor, "depth", has_body, "a function written in Pulo")) {
            declaration.depth = parse_expression(cursor);
        } else if (accept_clause(cursor, "at", is_assembly, "an asm function")) {
            declaration.at = parse_expression(cursor);
        } else if (accept_clause(cursor, "keeps", is_assembly, "an asm function")) {
            declaration.names = parse_names(cursor, "a register");
        } else if (accept_clause(cursor, "waits", !has_body, "an asm or extern function")) {
            declaration.waits = true;
        } else {
            break;
        }
    }
    if (is_assembly) {
        cursor.skip_line_ends();
        declaration.values = parse_assembly(cursor);
    } else if (has_body) {
        declaration.body = parse_block(cursor);
    }
}

void parse_handler(Cursor& cursor, Declaration& declaration) {
    declaration.binding.name = cursor.expect_name("the name of an event");
    if (cursor.at("(") && (cursor.at(")", 1) || cursor.at(":", 2))) {
        cursor.fail(cursor.peek().span, "a handler takes no ( ); write it as in 'on tick' or 'on touch coin: Coin'");
    }
    while (!cursor.at("{") && !cursor.at(":") && !cursor.at_line_end()) {
        if (cursor.at(":", 1) && cursor.at_name(2)) {
            Binding& pattern = declaration.parameters.emplace_back(Binding{cursor.expect_name("a name")});
            cursor.expect(":");
            pattern.type = parse_type(cursor);
        } else {
            declaration.parameters.push_back({.name = {"", cursor.peek().span}, .value = parse_expression(cursor)});
        }
        if (!cursor.accept(",")) break;
    }
    declaration.body = parse_block(cursor);
}

void parse_requirement(Cursor& cursor, Declaration& declaration) {
    declaration.values = parse_expressions(cursor);
    if (declaration.values.size() != 2 || declaration.values[1].kind != Expression::Kind::text) {
        cursor.fail(declaration.values[0].span, "'require' takes a condition, a comma and a message in quotes");
    }
}

void parse_owner(Cursor& cursor, Declaration& declaration) {
    declaration.binding.name = cursor.expect_name("a name");
    if (cursor.at_name())
        cursor.fail(cursor.peek().span,
                    "a name is one word; join the two with _, or put 'is' between them to build on the second");
    if (cursor.accept("is")) declaration.names = parse_names(cursor, "something to build on");
    if (!cursor.at("{") && !cursor.at_line_end() && cursor.block_follows()) {
        cursor.fail(cursor.peek().span, "to build on others, write as in: actor Grub is Walker, Pushable {");
    }
    if (cursor.at(Token::Kind::line_end) && !cursor.at("{", 1)) return;
    if (cursor.at(Token::Kind::end)) return;
    cursor.braced_lines([&] { declaration.inner.push_back(parse_declaration(cursor)); });
}

void parse_legend(Cursor& cursor, Declaration& declaration) {
    Expression& legend = declaration.values.emplace_back(Expression{Expression::Kind::legend, cursor.peek().span});
    cursor.braced_lines([&] {
        if (!cursor.at(Token::Kind::text) && !cursor.at(Token::Kind::character))
            cursor.fail_wanting("a letter in quotes");
        const Token& letter = cursor.take();
        if (letter.text.empty()) cursor.fail(letter.span, "put a letter between these quotes");
        if (!cursor.accept("=")) cursor.accept(":");
        const Name name =
            cursor.at("none") ? Name{"", cursor.take().span} : cursor.expect_name("what the letter stands for");
        cursor.accept(",");
        if (cursor.failed()) {
            declaration.kind = Sort::invalid;
            cursor.end_line();
            return;
        }
        const auto form = name.text.empty() ? Expression::Kind::none : Expression::Kind::name;
        legend.operands.push_back({.kind = Expression::Kind::text, .span = letter.span, .text = letter.text});
        legend.operands.push_back({.kind = form, .span = name.span, .text = name.text});
    });
}

void parse_assignment(Cursor& cursor, Declaration& declaration) {
    declaration.kind = Sort::assignment;
    declaration.binding.name = cursor.expect_name("the start of a declaration");
    if (!cursor.accept("=")) cursor.accept(":");
    if (cursor.at("{")) {
        const std::size_t first = cursor.peek(1).kind == Token::Kind::line_end ? 2 : 1;
        if (cursor.peek(first).kind == Token::Kind::name && declaration.name().text != "legend") {
            cursor.fail(declaration.name().span, std::string(advice_for_bare_block));
        }
        parse_legend(cursor, declaration);
    } else if (cursor.at_line_end()) {
        declaration.values.push_back({.kind = Expression::Kind::truth, .span = declaration.name().span, .number = 1});
    } else {
        declaration.values = parse_expressions(cursor);
    }
    if (cursor.at("{")) {
        cursor.fail(declaration.values[0].span,
                    fmt::format("a block needs a name of one word that starts with a letter, as in: {} First {{",
                                declaration.name().text));
    }
    if (cursor.at(Token::Kind::number) || cursor.at(Token::Kind::decimal) || cursor.at(Token::Kind::text)) {
        cursor.fail(cursor.peek().span, "put a comma between the values");
    }
    if (cursor.at_name()) {
        cursor.fail(cursor.peek().span,
                    "put each setting on its own line, commas between its values, and a text in double quotes");
    }
}

struct Keyword {
    std::string_view word;
    Sort sort;
    void (*parse)(Cursor&, Declaration&);
};

constexpr std::array<Keyword, 13> keywords = {{
    {"use", Sort::use_library, parse_use},
    {"const", Sort::constant, parse_value},
    {"var", Sort::variable, parse_value},
    {"alias", Sort::alias, parse_value},
    {"setting", Sort::setting, parse_value},
    {"enum", Sort::enumeration, parse_enumeration},
    {"record", Sort::record, parse_record},
    {"function", Sort::function, parse_function},
    {"event", Sort::event, parse_signature},
    {"on", Sort::handler, parse_handler},
    {"require", Sort::requirement, parse_requirement},
    {"actor", Sort::actor, parse_owner},
    {"family", Sort::family, parse_owner},
}};

template <class... Sorts>
constexpr unsigned set_of(Sorts... sorts) {
    return ((1U << static_cast<unsigned>(sorts)) | ...);
}

struct Modifier {
    std::string_view word;
    bool Modifiers::*flag;
    unsigned sorts;  ///< that it may stand before
    std::string_view described;
};

constexpr unsigned code = set_of(Sort::function, Sort::event, Sort::handler);
constexpr unsigned nameless =
    set_of(Sort::use_library, Sort::use_file, Sort::handler, Sort::assignment, Sort::requirement);

constexpr std::array<Modifier, 8> modifier_words = {{
    {"private", &Modifiers::is_private, ~(nameless | set_of(Sort::family)),
     "what declares a name, other than a family"},
    {"saved", &Modifiers::saved, set_of(Sort::variable), "a 'var'"},
    {"export", &Modifiers::exported, set_of(Sort::variable, Sort::constant, Sort::function, Sort::event),
     "a variable, table, function or event"},
    {"inline", &Modifiers::inlined, code, "a function or handler"},
    {"hot", &Modifiers::hot, code, "a function or handler"},
    {"cold", &Modifiers::cold, code, "a function or handler"},
    {"extern", &Modifiers::host, set_of(Sort::function), "a function"},
    {"asm", &Modifiers::assembly, set_of(Sort::function), "a function"},
}};

bool accept_modifier(Cursor& cursor, Modifiers& modifiers) {
    // In `cold true`, the word is a setting's name.
    if (cursor.peek(1).kind != Token::Kind::name || cursor.peek(2).kind != Token::Kind::name) return false;
    for (const Modifier& modifier : modifier_words) {
        if (cursor.accept(modifier.word)) return modifiers.*modifier.flag = true;
    }
    return false;
}

/// Reports and drops each modifier that would mean nothing.
void check_modifiers(Declaration& declaration, Span span, Diagnostics& diagnostics) {
    Modifiers& modifiers = declaration.modifiers;
    for (const Modifier& modifier : modifier_words) {
        if (!(modifiers.*modifier.flag) || (modifier.sorts & set_of(declaration.kind)) != 0) continue;
        diagnostics.error(span, "'{}' is only for {}", modifier.word, modifier.described);
        modifiers.*modifier.flag = false;
    }
    if (modifiers.hot && modifiers.cold) diagnostics.error(span, "choose one of 'hot' and 'cold'");
    if (modifiers.host ? modifiers.assembly || modifiers.inlined : modifiers.assembly && modifiers.inlined) {
        diagnostics.error(span, "choose one of 'inline', 'extern' and 'asm'");
    }
}

/// A line that goes on as no setting could is a statement, or starts with a mistyped keyword.
void explain_stray_word(Cursor& cursor) {
    const Token& first = cursor.peek();
    if (cursor.at("is")) return cursor.fail(first.span, "'is' goes before the {, as in: actor Grub is Walker {");
    const bool is_call = cursor.at_name() && cursor.at("(", 1);
    if ((is_call || (cursor.at("when") && cursor.at_name(1))) && cursor.block_follows()) {
        return cursor.fail(first.span, std::string(advice_for_bare_block));
    }
    const bool is_keyword = cursor.at("if") || cursor.at("while") || cursor.at("for");
    const bool is_empty_call = cursor.at("(", 1) && cursor.at(")", 2);
    if (is_keyword || is_empty_call || update_operator(cursor.peek(1)) || (cursor.at(".", 1) && cursor.at_name(2))) {
        return cursor.fail(first.span, "statements belong inside a function or a handler, such as 'on tick { }'");
    }
    const bool declares = cursor.at("=", 2) || cursor.at(":", 2) || cursor.at("(", 2);
    if (!cursor.at_name() || !cursor.at_name(1) || !declares) return;
    std::vector<std::string> words;
    words.reserve(keywords.size());
    for (const Keyword& keyword : keywords) words.emplace_back(keyword.word);
    const std::string guess = suggest(first.text, words);
    if (guess.empty() && cursor.at("(", 2)) return;
    cursor.fail(first.span, fmt::format("'{}' cannot start a declaration{}", first.text,
                                        guess.empty() ? "; declare a variable with 'var'" : guess));
}

void parse_unmodified(Cursor& cursor, Declaration& declaration) {
    for (const Keyword& keyword : keywords) {
        if (!cursor.accept(keyword.word)) continue;
        declaration.kind = keyword.sort;
        return keyword.parse(cursor, declaration);
    }
    const bool opens_below = cursor.peek(2).kind == Token::Kind::line_end && cursor.at("{", 3);
    if (cursor.at_name() && cursor.at_name(1) && (cursor.at("{", 2) || cursor.at("is", 2) || opens_below)) {
        declaration.kind = Sort::member;
        declaration.family = cursor.expect_name("a family");
        return parse_owner(cursor, declaration);
    }
    explain_stray_word(cursor);
    parse_assignment(cursor, declaration);
}

}  // namespace

Declaration parse_declaration(Cursor& cursor) {
    Declaration declaration;
    const Span start = cursor.peek().span;
    while (accept_modifier(cursor, declaration.modifiers)) {
    }
    parse_unmodified(cursor, declaration);
    if (cursor.end_line()) {
        check_modifiers(declaration, start, cursor.diagnostics());
        return declaration;
    }

    // A broken declaration becomes a constant in error, so that the uses of its name give no further messages.
    const Name& name = declaration.name();
    const bool declares = declaration.kind >= Sort::constant && declaration.kind <= Sort::event;
    if (name.text.empty() || !(declares || declaration.kind >= Sort::actor)) return {};
    return {.kind = Sort::constant, .binding = {.name = name, .value = Expression{.span = name.span}}};
}

}  // namespace pulo::syntax
