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

std::string clip(const std::u32string& text, std::size_t first, std::size_t count) {
    std::string shown = first > 0 ? "..." : "";
    for (const char32_t c : text.substr(first, count)) shown += to_utf8(c);
    return printable(first + count < text.size() ? shown + "..." : shown);
}

std::string quote_line(const Location& location) {
    const std::u32string line = code_points(location.line_text);
    const std::size_t caret = std::min(location.column - 1, line.size());
    const std::size_t first = caret < widest_line ? 0 : caret - widest_line / 2;
    std::size_t indent = first > 0 ? 3 : 0;
    for (const char32_t c : line.substr(first, caret - first)) indent += cells_taken(c);
    return fmt::format("    {}\n    {}^\n", clip(line, first, widest_line), std::string(indent, ' '));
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
    const std::string message = clip(code_points(diagnostic.message), 0, longest_message);
    if (diagnostic.span.file == FileId::none) return fmt::format("pulo: {}: {}\n", severity, message);
    const Location at = sources.locate(diagnostic.span);
    const std::string head =
        fmt::format("{}:{}:{}: {}: {}\n", printable(at.file), at.line, at.column, severity, message);
    return at.line_text.empty() ? head : head + quote_line(at);
}

}  // namespace pulo
