#include "syntax/parse.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "syntax/grammar.hpp"

namespace pulo::syntax {
namespace {

/// Notes the names and characters that a module mentions, which decide what is packed into the game.
class Mentions {
public:
    explicit Mentions(Module& module) : module_(module) {}

    void visit(const Declaration& declaration) {
        using enum Declaration::Kind;
        in_setting_ = declaration.kind == setting || declaration.kind == assignment;
        prints_ = declaration.kind != requirement && !declaration.modifiers.assembly;
        visit(declaration.binding);
        for (const Binding& parameter : declaration.parameters) visit(parameter, declaration.kind != handler);
        for (const Expression& value : declaration.values) visit(value);
        visit(declaration.body);
        for (const Declaration& inner : declaration.inner) visit(inner);
    }

private:
    void visit(const Binding& binding, bool is_value = true) {
        if (binding.value) visit(*binding.value, is_value);
    }

    void visit(const Block& block) {
        for (const Statement& statement : block) {
            visit(statement.binding);
            for (const Expression& operand : statement.operands)
                visit(operand, statement.kind != Statement::Kind::each);
            for (const Arm& arm : statement.arms) {
                for (const Expression& test : arm.tests) visit(test);
                visit(arm.body);
            }
            visit(statement.body);
        }
    }

    void visit(const Expression& expression, bool is_value = true) {
        using enum Expression::Kind;
        const Expression::Kind form = expression.kind;
        if (form == name || form == member) module_.names.insert(expression.text);
        if (form == name && is_value) module_.values.insert(expression.text);
        if (is_printed(expression)) {
            for (const char32_t c : code_points(expression.text)) module_.characters.insert(c);
        }
        for (std::size_t n = 0; n < expression.operands.size(); ++n) {
            if (form == legend && n % 2 == 0) continue;
            const bool names_a_kind = n == 0 ? form == member || form == call : expression.op == Operator::is;
            visit(expression.operands[n], !names_a_kind);
        }
    }

    /// In a setting, a long text is a map or a tune, and a text with an extension is a file's name.
    bool is_printed(const Expression& expression) const {
        using enum Expression::Kind;
        if (!prints_) return false;
        if (expression.kind == long_text) return !in_setting_;
        if (expression.kind != text) return expression.kind == number;
        const std::string extension = in_setting_ ? extension_of(expression.text) : "";
        return extension.size() < 4 ||
               extension.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1) != std::string::npos;
    }

    Module& module_;
    bool in_setting_ = false;
    bool prints_ = true;
};

Span whole_text(FileId file, const Sources& sources) {
    return {file, 0, static_cast<std::uint32_t>(sources[file].text.size())};
}

}  // namespace

Module parse_module(FileId file, const Sources& sources, Diagnostics& diagnostics) {
    Module module;
    Cursor cursor(whole_text(file, sources), sources, diagnostics);
    while (cursor.skip_line_ends(), !cursor.at(Token::Kind::end)) {
        if (cursor.at("}")) {
            diagnostics.error(cursor.take().span, "this }} closes nothing; remove it, or add the {{ that it lacks");
            continue;
        }
        const bool is_use = cursor.at("use");
        const Declaration& declaration = module.declarations.emplace_back(parse_declaration(cursor));
        module.is_incomplete |= is_use && declaration.kind == Declaration::Kind::invalid;
        Mentions(module).visit(declaration);
    }
    module.token_count = cursor.token_count();
    module.is_incomplete |= cursor.is_unreadable();
    return module;
}

Module parse_condition(FileId file, const std::string& name, const Sources& sources, Diagnostics& diagnostics) {
    const Span whole = whole_text(file, sources);
    Cursor cursor(whole, sources, diagnostics);
    const Arm holds{{parse_expression(cursor)},
                    {{Statement::Kind::leave, whole, {{.kind = Expression::Kind::truth, .span = whole, .number = 1}}}}};
    const Arm fails{{}, {{Statement::Kind::leave, whole, {{.kind = Expression::Kind::truth, .span = whole}}}}};
    if (!cursor.at(Token::Kind::end)) cursor.fail_wanting("the end of the condition");
    return {{{.kind = Declaration::Kind::function,
              .modifiers = {.exported = true},
              .binding = {{name, whole}, Type{{"bool", whole}}},
              .body = {{.kind = Statement::Kind::choose, .span = whole, .arms = {holds, fails}}}}}};
}

}  // namespace pulo::syntax
