#include "random/shrink.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

namespace pulo::random_programs {
namespace {

/// The position of the bracket that closes the one at `open`.
std::size_t closing(const std::string& text, std::size_t open) {
    const char opener = text[open];
    const char closer = opener == '(' ? ')' : '}';
    int depth = 0;
    for (std::size_t at = open; at < text.size(); ++at) {
        depth += text[at] == opener ? 1 : text[at] == closer ? -1 : 0;
        if (depth == 0) return at;
    }
    return text.size() - 1;
}

std::size_t after_line(const std::string& text, std::size_t at) {
    return std::min(text.find('\n', at), text.size() - 1) + 1;
}

std::string spliced(const std::string& text, std::size_t begin, std::size_t end, const std::string& middle = {}) {
    return text.substr(0, begin) + middle + text.substr(end);
}

/// Without the statement that starts here, or with just its first block's contents.
std::vector<std::string> statement_cuts(const std::string& text, std::size_t start) {
    if (start != 0 && text[start - 1] != '\n') return {};
    const auto opens_block = [&](std::size_t end) { return end >= 2 && text[end - 2] == '{'; };
    const std::size_t body = after_line(text, start);
    const bool continues = text[text.find_first_not_of(' ', start)] == '}';
    if (!opens_block(body)) return continues ? std::vector<std::string>() : std::vector{spliced(text, start, body)};
    const std::size_t body_end = text.rfind('\n', closing(text, body - 2)) + 1;
    if (continues) return {spliced(text, start, body_end)};
    std::size_t end = body;
    while (opens_block(end)) end = after_line(text, closing(text, end - 2));
    return {spliced(text, start, end), spliced(text, start, end, text.substr(body, body_end - body))};
}

/// With something simpler in place of the brackets that open here.
std::vector<std::string> expression_cuts(const std::string& text, std::size_t open) {
    if (text[open] != '(') return {};
    const std::size_t end = closing(text, open) + 1;
    std::size_t name = open;
    while (name > 0 && std::isalnum(static_cast<unsigned char>(text[name - 1])) != 0) --name;
    std::vector<std::string> cuts{spliced(text, name, end, "1")};
    for (std::size_t inner = open + 1; inner < end - 1; ++inner) {
        const std::size_t first = inner;
        while (std::isalnum(static_cast<unsigned char>(text[inner])) != 0) ++inner;
        inner = text[inner] == '(' ? closing(text, inner) + 1 : inner;
        if (inner > first) cuts.push_back(spliced(text, name, end, text.substr(first, inner - first)));
    }
    return cuts;
}

}  // namespace

std::string shrink(std::string source, const std::function<bool(const std::string&)>& still_fails) {
    const auto sweep = [&](auto cuts_at) {
        const std::size_t before = source.size();
        for (std::size_t at = source.size(); at-- > 0;) {
            for (std::string& cut : at < source.size() ? cuts_at(source, at) : std::vector<std::string>()) {
                if (cut.size() >= source.size() || !still_fails(cut)) continue;
                source = std::move(cut);
                break;
            }
        }
        return source.size() < before;
    };
    while (sweep(statement_cuts) || sweep(expression_cuts)) {
    }
    return source;
}

}  // namespace pulo::random_programs
