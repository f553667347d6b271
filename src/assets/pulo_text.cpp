#include "assets/pulo_text.hpp"

#include <fmt/core.h>

namespace pulo::assets {

void PuloText::constant(std::string_view name, std::int64_t value, std::string_view type) {
    line(fmt::format("const {}{}{} = {}", name, type.empty() ? "" : ": ", type, value));
}

void PuloText::truth(std::string_view name, bool value) { line(fmt::format("const {} = {}", name, value)); }

void PuloText::list(std::string_view name, std::string_view type, std::span<const std::string> items, int alignment) {
    constexpr std::size_t items_a_line = 16;
    text_ += fmt::format("const {}: {}[]{} = [", name, type, alignment > 1 ? fmt::format(" align {}", alignment) : "");
    for (std::size_t n = 0; n < items.size(); ++n) {
        if (n > 0) text_ += n % items_a_line == 0 ? ",\n    " : ", ";
        text_ += items[n];
    }
    line("]");
}

void PuloText::line(std::string_view text) {
    text_ += text;
    text_ += '\n';
}

}  // namespace pulo::assets
