#include "front/check/context.hpp"

namespace pulo::front {
namespace {

constexpr std::size_t longest_quote = 40;
constexpr std::size_t most_locals = 1000;
constexpr int deepest_descent = 600;
constexpr std::size_t most_steps = 1'500'000;

}  // namespace

std::string Context::quote(Span span) const {
    const std::string_view text = span.file == FileId::none ? "" : program.sources.text(span);
    const bool is_short = !text.empty() && text.size() <= longest_quote && text.find('\n') == std::string_view::npos;
    if (!is_short) return "this";
    return text.starts_with('"') ? std::string(text) : fmt::format("'{}'", text);
}

const LocalName* Context::find_local(std::string_view name) const {
    if (locals.size() > most_locals) {
        fail(function->span, "'{}' has more than {} variables; split it up", function->name, most_locals);
        program.steps = most_steps + 1;
        return nullptr;
    }
    for (auto local = locals.rbegin(); local != locals.rend(); ++local) {
        if (local->name == name) return &*local;
    }
    return nullptr;
}

void Context::require_trust(Span span) const {
    if (!file.trusted) fail(span, "only Pulo's drivers may touch the machine, so that a game is the same everywhere");
}

Descent::Descent(Program& program, Span span) : program_(program) {
    if (++program.depth == deepest_descent + 1) {
        program.diagnostics.error(span, "this depends on a chain of more than {} other things", deepest_descent);
        program.steps = most_steps + 1;
    }
    if (++program.steps == most_steps + 1) {
        program.diagnostics.error(span, "the game is too large: it has more than {} values and names", most_steps);
    }
}

bool Descent::allowed() const { return program_.steps <= most_steps && !program_.diagnostics.is_full(); }

}  // namespace pulo::front
