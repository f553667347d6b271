#include "assets/credits.hpp"

#include <fmt/core.h>

#include <charconv>
#include <map>

#include "base/text.hpp"

namespace pulo::assets {
namespace {

constexpr std::string_view credit_mark = "// for ";
constexpr std::string_view credit_divider = ": ";

}  // namespace

void credit(PuloText& text, const Credit& asset) {
    text.line(fmt::format("{}{}{}{} {}", credit_mark, asset.part, credit_divider, asset.weight, printable(asset.name)));
}

void credit_files(PuloText& text, const std::string& part, std::span<const Art> drawings, Target target) {
    std::map<std::string, std::size_t> pixels;
    for (const Art& art : drawings) pixels[art.on(target).origin.file] += art.on(target).image.pixels.size();
    for (const auto& [file, count] : pixels) credit(text, {part, file.empty() ? "background" : file, count});
}

std::vector<Credit> read_credits(std::string_view text, std::size_t position) {
    std::vector<Credit> credits;
    text = text.substr(0, position);
    while (text.find('\n') != std::string_view::npos) {
        text = text.substr(0, text.rfind('\n'));
        const std::string_view line = text.substr(text.rfind('\n') + 1);
        const std::size_t divider = line.find(credit_divider);
        if (!line.starts_with(credit_mark) || divider == std::string_view::npos) break;
        Credit& found = credits.emplace_back();
        found.part = line.substr(credit_mark.size(), divider - credit_mark.size());
        const char* const end = line.data() + line.size();
        const char* const space = std::from_chars(line.data() + divider + credit_divider.size(), end, found.weight).ptr;
        found.name.assign(std::min(space + 1, end), end);
    }
    return credits;
}

}  // namespace pulo::assets
