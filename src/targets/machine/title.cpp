#include "targets/machine/title.hpp"

#include "base/text.hpp"

namespace pulo::targets {

std::string plain_title(std::string_view utf8) {
    constexpr char32_t first_accented = 0xC0;
    constexpr std::string_view unaccented = "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy";
    std::string letters;
    for (const char32_t c : code_points(utf8)) {
        if (c >= ' ' && c <= '~') letters += static_cast<char>(c);
        if (c >= first_accented && c - first_accented < unaccented.size()) letters += unaccented[c - first_accented];
    }
    return letters;
}

}  // namespace pulo::targets
