#include "base/diagnostics.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace pulo {
namespace {

constexpr std::size_t most_shown = 20;
constexpr std::size_t most_kept = 50;  // of each severity
constexpr std::size_t widest_line = 100;
constexpr std::size_t longest_message = 600;

/// Chinese, Japanese and Korean characters take two cells of a terminal.
std::size_t cells_taken(char32_t c) {
    const bool wide = (c >= 0x2E80 && c < 0xD7A4) || (c >= 0xFF01 && c <= 0xFF60) || c >= 0x1F300;
    return wide ? 2 : 1;
}

/// The first characters of a text that may be very long.
std::u32string start_of(std::string_view text, std::size_t count) {
    constexpr std::size_t most_bytes_each = 4;
    return code_points(text.substr(0, count * most_bytes_each)).substr(0, count);
}

std::string clip(std::string_view text, std::size_t count) {
    const std::u32string start = start_of(text, count + 1);
    std::string shown;
    for (const char32_t c : start.substr(0, count)) shown += to_utf8(c);
    return printable(start.size() > count ? shown + "..." : shown);
}

std::string quote_line(const Location& location) {
    const std::size_t caret = location.column - 1;
    const std::size_t first = caret < widest_line ? 0 : caret - widest_line / 2;
    const std::string_view rest = skip_characters(location.line_text, first);
    const std::string_view lead = first > 0 ? "..." : "";
    std::size_t indent = lead.size();
    for (const char32_t c : start_of(rest, caret - first)) indent += cells_taken(c);
    return fmt::format("    {}{}\n    {}^\n", lead, clip(rest, widest_line), std::string(indent, ' '));
}

bool same_place(Span a, Span b) { return a.file == b.file && a.begin == b.begin; }

}  // namespace

void Diagnostics::add(Diagnostic diagnostic) {
    const bool is_error = diagnostic.severity == Severity::error;
    if ((is_error ? errors_ : kept_.size() - errors_) >= most_kept) return;
    for (const Diagnostic& earlier : kept_) {
        if (same_place(earlier.span, diagnostic.span) && earlier.message == diagnostic.message) return;
    }
    if (is_error) ++errors_;
    kept_.push_back(std::move(diagnostic));
}

bool Diagnostics::is_full() const { return errors_ >= most_kept; }

std::string Diagnostics::render(const Sources& sources) const {
    std::vector<Diagnostic> shown = kept_;
    std::stable_sort(shown.begin(), shown.end(), [](const Diagnostic& a, const Diagnostic& b) {
        return std::pair(a.span.file, a.span.begin) < std::pair(b.span.file, b.span.begin);
    });
    if (shown.size() > most_shown) {
        std::stable_partition(shown.begin(), shown.end(), [](auto& one) { return one.severity == Severity::error; });
        shown.resize(most_shown);
    }
    std::string text;
    for (const Diagnostic& diagnostic : shown) text += pulo::render(diagnostic, sources);
    if (kept_.size() > shown.size()) text += "There are more messages; mend these first.\n";
    return text;
}

std::string render(const Diagnostic& diagnostic, const Sources& sources) {
    const char* severity = diagnostic.severity == Severity::error ? "error" : "warning";
    const std::string message = clip(diagnostic.message, longest_message);
    if (diagnostic.span.file == FileId::none) return fmt::format("pulo: {}: {}\n", severity, message);
    const Location at = sources.locate(diagnostic.span);
    const std::string head =
        fmt::format("{}:{}:{}: {}: {}\n", printable(at.file), at.line, at.column, severity, message);
    return at.line_text.empty() ? head : head + quote_line(at);
}

}  // namespace pulo
