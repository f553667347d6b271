#include "pulo/words.hpp"

#include "base/text.hpp"

namespace pulo {

std::string terminal_safe(std::string_view text) { return printable(text); }

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
    return did_you_mean(word, candidates);
}

}  // namespace pulo
