#include "targets/web/page.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <map>

#include "base/text.hpp"

namespace pulo::targets::web {
namespace {

std::string_view web_file(std::string_view name) {
    for (const EmbeddedFile& file : web_files()) {
        if (file.path == name) return file.contents;
    }
    return {};
}

Bytes deflated(ByteView bytes) {
    uLongf size = compressBound(bytes.size());
    Bytes packed(size);
    compress2(packed.data(), &size, bytes.data(), bytes.size(), Z_BEST_COMPRESSION);
    packed.resize(size);
    return packed;
}

/// Without padding, which browsers do not need.
std::string base64(ByteView bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t bit = 0; bit < bytes.size() * 8; bit += 6) {
        const std::size_t at = bit / 8;
        const unsigned pair = unsigned{bytes[at]} << 8U | (at + 1 < bytes.size() ? bytes[at + 1] : 0U);
        text += digits[pair >> (10 - bit % 8) & 63U];
    }
    return text;
}

std::string as_html_text(std::string_view text) {
    std::string html;
    for (const char c : printable(text)) html += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
    return html;
}

/// Replaces each `@name@` of the template in one pass, so that nothing in a value is looked at.
std::string fill_in(std::string_view form, const std::map<std::string_view, std::string>& values) {
    std::string filled;
    for (std::size_t at = 0; at < form.size(); ++at) {
        const std::size_t close = form[at] == '@' ? form.find('@', at + 1) : at;
        const auto value = close > at ? values.find(form.substr(at + 1, close - at - 1)) : values.end();
        filled += value != values.end() ? value->second : form.substr(at, 1);
        if (value != values.end()) at = close;
    }
    return filled;
}

}  // namespace

Result<Page> build_page(const vm::Program& program, std::string_view title) {
    const std::string_view player = web_file("player.wasm");
    if (player.empty()) {
        return failure(
            "this copy of Pulo was built without a C++ compiler for WebAssembly; build it again with ./dev build");
    }
    const std::string game = base64(deflated(vm::serialise(program)));
    std::string html = fill_in(web_file("page.html"), {{"title", as_html_text(title)},
                                                       {"player", base64(deflated(as_bytes(player)))},
                                                       {"game", game},
                                                       {"script", std::string(web_file("page.js"))}});
    std::string report = fmt::format("The page is {} bytes: {} for the game, and {} for its player.\n", html.size(),
                                     game.size(), html.size() - game.size());
    return Page{std::move(html), std::move(report)};
}

}  // namespace pulo::targets::web
