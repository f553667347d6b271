// What the commands say. Results go to standard output, and all else to standard error.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "pulo/outcome.hpp"

namespace pulo::cli {

/// One line of results, made safe for a terminal.
void say(std::string_view line);

/// Whole lines of results, each made safe.
void say_lines(std::string_view lines);

/// libpulo's messages, which are safe already.
void show_messages(std::string_view messages);

/// Shows an outcome's messages, and gives its value.
template <class T>
std::optional<T> reported(Outcome<T> outcome) {
    show_messages(outcome.messages);
    return std::move(outcome.value);
}

/// `pulo: error: ...`
void complain(std::string_view reason);
void warn(std::string_view reason);

}  // namespace pulo::cli
