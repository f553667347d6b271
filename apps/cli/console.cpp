#include "console.hpp"

#include <algorithm>
#include <cstdio>

#include "pulo/words.hpp"

namespace pulo::cli {
namespace {

void put(std::FILE* stream, std::string_view text) { std::fwrite(text.data(), 1, text.size(), stream); }

}  // namespace

void say(std::string_view line) {
    const bool is_plain = std::all_of(line.begin(), line.end(), [](char c) { return c >= ' ' && c <= '~'; });
    put(stdout, is_plain ? line : std::string_view(terminal_safe(line)));
    put(stdout, "\n");
}

void say_lines(std::string_view lines) {
    while (!lines.empty()) {
        const std::string_view line = lines.substr(0, lines.find('\n'));
        say(line);
        lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    }
}

void show_messages(std::string_view messages) {
    if (messages.empty()) return;
    std::fflush(stdout);
    put(stderr, messages);
}

void complain(std::string_view reason) { show_messages("pulo: error: " + terminal_safe(reason) + "\n"); }

void warn(std::string_view reason) { show_messages("pulo: warning: " + terminal_safe(reason) + "\n"); }

}  // namespace pulo::cli
