// Checked code. Names are resolved, conversions are spelled out, and constants are folded. Actors, events, settings
// and every form of loop have been rewritten as the few things here.
#pragma once

#include <string>
#include <vector>

#include "front/model/types.hpp"
#include "syntax/tree.hpp"

namespace pulo::front {

struct Function;
struct Global;

using Operator = syntax::Operator;

struct Local {
    const Type* type;
    bool can_change;
};

struct Expression {
    enum class Kind : std::uint8_t {
        number,  // any scalar constant, with `owner` if it is a member or a kind
        text,
        list,    // constant (items...)
        record,  // (fields...); a view too

        // Places, as long as what they start from is one.
        local,
        global,
        memory,  // at (address)
        field,   // the `number`th of (record or view)
        index,   // (array or view, index)

        address,  // of (place)
        slice,    // (view, first, end)
        checked,  // (index), which must be less than `number`
        convert,  // (scalar): its bits, cut or extended
        binary,   // operands of one type, but for a shift's count; division is unsigned
        both,
        either,
        choice,  // (condition, yes, no)
        with,    // `local` is (value) in (result)
        poke,    // (address, byte)
        call,
    };

    Kind kind = Kind::number;
    Operator op = Operator::add;
    const Type* type = nullptr;
    Span span;
    std::vector<Expression> operands;
    std::int64_t number = 0;
    std::string text;
    const Local* local = nullptr;
    Global* global = nullptr;
    Function* function = nullptr;
    Owner* owner = nullptr;

    bool is_error() const { return type->is_error(); }
    bool is_number() const { return kind == Kind::number && !is_error(); }
};

struct Statement;
using Block = std::vector<Statement>;

struct Arm {
    std::vector<Expression> tests;  ///< conditions of which one must hold, or a `match`'s constants; none for "else"
    Block body;
};

struct Statement {
    enum class Kind : std::uint8_t {
        invalid,
        evaluate,  // (expression)
        declare,   // `local` starts as (value)
        bind,      // `local` stands for (place), whose indexes are worked out now
        assign,    // (place, value)
        choose,    // the first of `arms` whose test holds
        match,     // (byte): the one of `arms` that lists it
        loop,      // `arms` are the body and then the step, where `next` goes
        stop,
        next,
        leave,  // (result), if there is one
    };

    Kind kind = Kind::invalid;
    Span span;
    std::vector<Expression> operands;
    const Local* local = nullptr;
    std::vector<Arm> arms;
};

/// Calls `visitor` on an expression and on all that is inside it.
template <class Visitor>
void visit_expressions(const Expression& expression, const Visitor& visitor) {
    visitor(expression);
    for (const Expression& operand : expression.operands) visit_expressions(operand, visitor);
}

/// Calls `visitor` on each statement of a block and on all those inside them.
template <class Visitor>
void visit_statements(const Block& block, const Visitor& visitor) {
    for (const Statement& statement : block) {
        visitor(statement);
        for (const Arm& arm : statement.arms) visit_statements(arm.body, visitor);
    }
}

template <class Visitor>
void visit_expressions(const Block& block, const Visitor& visitor) {
    visit_statements(block, [&](const Statement& statement) {
        for (const Expression& operand : statement.operands) visit_expressions(operand, visitor);
        for (const Arm& arm : statement.arms) {
            for (const Expression& test : arm.tests) visit_expressions(test, visitor);
        }
    });
}

}  // namespace pulo::front
