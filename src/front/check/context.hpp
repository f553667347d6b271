#pragma once

#include "front/check/limits.hpp"
#include "front/model/make.hpp"

namespace pulo::front {

/// A name that a function has declared, and what it stands for.
struct LocalName {
    std::string name;
    Expression value;
};

/// Where a piece of source stands, which decides what its names mean.
struct Context {
    Context(Program& whole, File& in, Owner* inside = nullptr)
        : program(whole), types(whole.types), file(in), owner(inside) {}
    /// The place at which a symbol is declared.
    Context(Program& whole, const Symbol& symbol) : Context(whole, *symbol.file, symbol.holder) {}

    /// Reports an error, and gives a value that causes no more of them.
    template <class... Arguments>
    Expression fail(Span span, fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
        program.diagnostics.error(span, format, std::forward<Arguments>(arguments)...);
        ++program.mistakes;
        return invalid(span);
    }
    Expression invalid(Span span) const { return make::number(types.error, 0, span); }

    template <class... Arguments>
    void warn(Span span, fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
        if (file.in_game()) program.diagnostics.warning(span, format, std::forward<Arguments>(arguments)...);
    }

    /// The source of a span in quotes, if it is short, and otherwise "this".
    std::string quote(Span span) const;
    const LocalName* find_local(std::string_view name) const;
    /// Reports it unless this file may touch the machine.
    void require_trust(Span span) const;

    Program& program;
    Types& types;
    File& file;
    Owner* owner;
    std::optional<Expression> self;
    Function* function = nullptr;
    std::vector<LocalName> locals;
    std::size_t loops = 0;
};

/// Forgets, when it ends, the locals that were declared while it lived.
class LocalScope {
public:
    explicit LocalScope(Context& context) : context_(context), size_(context.locals.size()) {}
    LocalScope(const LocalScope&) = delete;
    LocalScope& operator=(const LocalScope&) = delete;
    ~LocalScope() { context_.locals.resize(size_); }

private:
    Context& context_;
    std::size_t size_;
};

}  // namespace pulo::front
