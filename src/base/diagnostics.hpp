#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "base/sources.hpp"

namespace pulo {

enum class Severity { warning, error };

struct Diagnostic {
    Severity severity = Severity::error;
    Span span;
    std::string message;  ///< the cause, then after a semicolon what to do about it
};

/// Collects what is wrong with a game, so that one run reports all of it.
class Diagnostics {
public:
    template <class... Arguments>
    void error(Span span, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        add({Severity::error, span, fmt::format(format, std::forward<Arguments>(arguments)...)});
    }
    template <class... Arguments>
    void warning(Span span, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        add({Severity::warning, span, fmt::format(format, std::forward<Arguments>(arguments)...)});
    }
    void add(Diagnostic diagnostic);

    bool has_errors() const { return errors_ > 0; }
    /// True once more errors would not be shown, so that a reader of a hopeless file can stop early.
    bool is_full() const;
    const std::vector<Diagnostic>& all() const { return kept_; }

    /// The messages in file order, each with its line and a caret. Errors come first if there are too many.
    std::string render(const Sources& sources) const;

private:
    std::vector<Diagnostic> kept_;
    std::size_t errors_ = 0;
};

/// `FILE:LINE:COLUMN: error: ...`, the source line and a caret.
std::string render(const Diagnostic& diagnostic, const Sources& sources);

}  // namespace pulo
