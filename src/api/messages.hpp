// Messages that belong to no line of any file.
#pragma once

#include <string>

#include "base/diagnostics.hpp"
#include "pulo/outcome.hpp"

namespace pulo::api {

inline std::string plain_message(Severity severity, std::string text) {
    return render({severity, {}, std::move(text)}, Sources());
}

/// Converts to a failed outcome of any type.
struct Refusal {
    std::string messages;

    template <class T>
    operator Outcome<T>() const {  // NOLINT(google-explicit-constructor)
        return {std::nullopt, messages};
    }
};

template <class... Arguments>
Refusal refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    return {plain_message(Severity::error, fmt::format(format, std::forward<Arguments>(arguments)...))};
}

}  // namespace pulo::api
