#include "agd/write/rooms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/table.hpp"
#include "base/text.hpp"

namespace pulo::agd {
namespace {

/// For each type of block, characters that look like it.
constexpr std::array<std::u32string_view, last_block_type + 1> likenesses{U".,:'`;", U"=-_T", U"#%@&XMW", U"H|I", U"+x",
                                                                          U"^!Vv",   U"?Cc",  U"~w",      U"o*$"};

/// Enough characters for any game: ASCII's, then accented letters.
std::u32string plain_symbols() {
    std::u32string result = U"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789()[]{}<>/";
    for (char32_t letter = U'\u00C0'; letter <= U'\u017F'; ++letter) result += letter;
    return result;
}

std::vector<std::size_t> commonest_first(const Game& game) {
    std::array<int, 256> counts{};
    for (const Room& room : game.rooms) {
        for (const std::uint8_t block : room.blocks) ++counts[block];
    }
    std::vector<std::size_t> order(game.blocks.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin() + 1, order.end(), [&](auto one, auto other) { return counts[one] > counts[other]; });
    return order;
}

void write_world(const World& world, Page& page) {
    const std::size_t width = index(world.width);
    std::vector<std::string> rows((world.rooms.size() + width - 1) / width);
    std::size_t digits = 1;
    for (const std::uint8_t room : world.rooms) {
        if (room != no_room) digits = std::max(digits, std::to_string(room).size());
    }
    for (std::size_t cell = 0; cell < std::max(world.rooms.size(), width); ++cell) {
        const bool empty = cell >= world.rooms.size() || world.rooms[cell] == no_room;
        std::string& row = rows[cell / width];
        row += fmt::format("{}{:>{}}", row.empty() ? "" : " ", empty ? "." : std::to_string(world.rooms[cell]), digits);
    }
    page.gap();
    page.comments(world.comments);
    page.line("// The rooms' numbers, as they lie beside and above each other. A dot is no room.");
    page.long_text("world", rows);
    page.line(fmt::format("start_screen {}", world.start));
}

void write_room(const Game& game, std::size_t number, const BlockSymbols& symbols, Page& page) {
    const Room& room = game.rooms[number];
    std::vector<std::string> rows(index(game.window->height));
    for (std::size_t cell = 0; cell < room.blocks.size(); ++cell) {
        const std::size_t block = room.blocks[cell];
        rows[cell / index(game.window->width)] += symbols[block < symbols.size() ? block : 0];
    }
    page.open(fmt::format("room room_{}", number));
    page.line(fmt::format("number {}", number));
    page.long_text("map", rows);
    for (const Placing& placing : room.placings) {
        page.comments(placing.comments);
        page.line(
            fmt::format("place {}, {}, {}, {}", sprite_type_name(placing.type), placing.image, placing.x, placing.y));
    }
    page.close();
}

}  // namespace

BlockSymbols choose_symbols(const Game& game, const Usage& usage) {
    const std::u32string plain = plain_symbols();
    BlockSymbols symbols(game.blocks.size());
    std::u32string taken;
    const auto take_one_of = [&](std::u32string_view choices, std::size_t block) {
        const std::size_t free = choices.find_first_not_of(taken);
        if (!usage.blocks[block] || !symbols[block].empty() || free == std::u32string_view::npos) return;
        taken += choices[free];
        symbols[block] = to_utf8(choices[free]);
    };
    const std::vector<std::size_t> order = commonest_first(game);
    for (const std::size_t block : order) take_one_of(likenesses[game.blocks[block].type], block);
    for (const std::size_t block : order) take_one_of(plain, block);
    return symbols;
}

Page write_rooms(const Game& game, const Usage& usage, const BlockSymbols& symbols) {
    Page page(game.span);
    const Window& window = *game.window;
    page.line(fmt::format("window {}, {}, {}, {}", window.top, window.left, window.height, window.width),
              " top, left, height, width");
    write_world(game.world, page);
    page.gap();
    page.line("// A map's characters are the blocks in art.pulo. `place` starts a sprite: type, image, x, y.");
    for (std::size_t number = 0; number < game.rooms.size(); ++number) {
        page.gap();
        page.comments(game.rooms[number].comments);
        if (usage.rooms[number]) write_room(game, number, symbols, page);
    }
    return page;
}

}  // namespace pulo::agd
