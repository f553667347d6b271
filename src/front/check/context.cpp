#include "front/check/context.hpp"

namespace pulo::front {
namespace {

constexpr std::size_t longest_quote = 40;

}  // namespace

std::string Context::quote(Span span) const {
    const std::string_view text = span.file == FileId::none ? "" : program.sources.text(span);
    const bool is_short = !text.empty() && text.size() <= longest_quote && text.find('\n') == std::string_view::npos;
    if (!is_short) return "this";
    return text.starts_with('"') ? std::string(text) : fmt::format("'{}'", text);
}

const LocalName* Context::find_local(std::string_view name) const {
    for (auto local = locals.rbegin(); local != locals.rend(); ++local) {
        if (local->name == name) return &*local;
    }
    return nullptr;
}

void Context::require_trust(Span span) const {
    if (!file.trusted) fail(span, "only Pulo's drivers may touch the machine, so that a game is the same everywhere");
}

}  // namespace pulo::front
