// A source file as it was written. Whatever could not be read is `invalid`, and has been reported.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/sources.hpp"

namespace pulo::syntax {

struct Name {
    std::string text;
    Span span;
};

enum class Operator : std::uint8_t {
    add,
    subtract,
    multiply,
    divide,
    remainder,
    bit_and,
    bit_or,
    bit_xor,
    shift_left,
    shift_right,
    equal,
    not_equal,
    less,
    at_most,
    greater,
    at_least,
    both,
    either,
    is,
    negate,
    complement,
    opposite,
};

struct Expression {
    enum class Kind : std::uint8_t {
        invalid,
        number,
        decimal,  // in 256ths
        truth,
        text,
        long_text,
        none,
        self,
        name,
        unary,
        binary,
        choice,         // (condition, yes, no)
        call,           // (callee, arguments...)
        member,         // (subject).text
        index,          // (array, index)
        list,           // (items...)
        comprehension,  // (item, range), counting in `text`
        range_until,    // (first, end)
        range_to,       // (first, last)
        legend,         // (text, name, text, name...)
    };

    Kind kind = Kind::invalid;
    Span span;
    std::vector<Expression> operands;
    std::string text;
    std::int64_t number = 0;
    Operator op = Operator::add;

    bool is_range() const { return kind == Kind::range_until || kind == Kind::range_to; }
};

struct Type {
    Name name;
    std::vector<std::optional<Expression>> lengths;  ///< outermost first; none for `[]`
};

/// `name: type = value`, of which parts may be absent: a variable, constant, parameter, field or pattern.
struct Binding {
    Name name;
    std::optional<Type> type;
    std::optional<Expression> value;
    std::string place;  ///< the register of an assembly function's parameter
};

struct Statement;
using Block = std::vector<Statement>;

/// One way through an `if` or `match`. An `else` has no tests.
struct Arm {
    std::vector<Expression> tests;
    Block body;
};

struct Statement {
    enum class Kind : std::uint8_t {
        invalid,
        evaluate,  // (expression)
        assign,    // (place, value)
        update,    // (place, value), with `op`
        variable,  // `binding`
        constant,  // `binding`
        choose,    // `arms`
        match,     // (subject), `arms`
        loop,      // (condition) if it has one, `body`
        repeat,    // (count), `body`
        each,      // `binding` in (range or subject), `body`
        stop,
        next,
        leave,  // (result) if it has one
    };

    Kind kind = Kind::invalid;
    Span span;
    std::vector<Expression> operands;
    Operator op = Operator::add;
    Binding binding;
    std::vector<Arm> arms;
    Block body;
};

struct Modifiers {
    bool is_private = false;
    bool saved = false;
    bool exported = false;
    bool inlined = false;
    bool hot = false;
    bool cold = false;
    bool host = false;  ///< `extern`
    bool assembly = false;
};

struct Declaration {
    enum class Kind : std::uint8_t {
        invalid,
        use_library,
        use_file,
        constant,
        variable,
        alias,
        enumeration,  // `names`
        record,       // `parameters` are its fields
        function,     // `binding.type` is the result; `values` are the pieces of its assembly
        event,
        handler,  // `parameters` are its patterns
        setting,
        assignment,   // of `values` to a setting
        requirement,  // `values`: the condition and the message
        actor,        // `names` are its bases
        family,
        member,  // of `family`; `names` are its bases
    };

    Kind kind = Kind::invalid;
    Modifiers modifiers;
    Binding binding;
    Name family;
    std::vector<Name> names;  ///< for a function, the registers that it keeps
    std::vector<Expression> values;
    std::vector<Binding> parameters;
    bool has_parentheses = false;
    bool waits = false;
    std::optional<Expression> at;
    std::optional<Expression> alignment;
    std::optional<Expression> depth;
    Block body;
    std::vector<Declaration> inner;

    const Name& name() const { return binding.name; }
};

struct Module {
    std::vector<Declaration> declarations;
    std::set<std::string> names;    ///< every name that an expression mentions
    std::set<std::string> values;   ///< those that stand alone as values, unlike the K of `K.x` or `a is K`
    std::set<char32_t> characters;  ///< of the texts and characters that the game may print
    std::size_t token_count = 0;
    bool is_incomplete = false;  ///< it, or one of its `use` lines, could not be read, so any name may be missing
};

}  // namespace pulo::syntax
