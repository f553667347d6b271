#include <algorithm>
#include <charconv>
#include <map>

#include "agd/pack/packing.hpp"
#include "agd/pack/room_coder.hpp"
#include "assets/credits.hpp"
#include "assets/spectrum_colour.hpp"
#include "base/table.hpp"
#include "base/text.hpp"

namespace pulo::agd {
namespace {

/// So that a driver can index a table with one register.
constexpr int page_alignment = 256;

Window pack_window(Packing& packing) {
    const front::Setting& given = packing.setting("window");
    Window window{byte_of(given.items[0]), byte_of(given.items[1]), byte_of(given.items[2]), byte_of(given.items[3])};
    if (!window.fits()) {
        packing.diagnostics.error(given.span, "this window does not fit a screen of {} lines and {} columns; change it",
                                  screen_lines, screen_columns);
        window = Window();
    }
    packing.out.constant("window_top", window.top, "u8");
    packing.out.constant("window_left", window.left, "u8");
    packing.out.constant("window_height", window.height, "u8");
    packing.out.constant("window_width", window.width, "u8");
    return window;
}

/// The blocks that the game declares, in the order of their numbers but with no gaps. Block 0 is always there.
class BlockSet {
public:
    explicit BlockSet(Packing& packing) : packing_(packing) {
        const front::Setting& path = packing.setting("block_picture");
        const assets::Image sheet = path.text.empty() ? assets::Image() : packing.read_picture(path);
        const std::vector<const front::Setting*> declared = packing.by_number("block");
        if (declared.empty() || declared[0] == nullptr) blocks_.emplace_back();
        for (const front::Setting* record : declared) {
            if (record != nullptr) add(record->items, sheet);
        }
    }

    std::size_t size() const { return blocks_.size(); }
    bool is_blank(std::size_t place) const { return blocks_[place].rows == Bytes(cell_side); }

    std::optional<std::uint8_t> find(char32_t symbol) const {
        const auto found = by_symbol_.find(symbol);
        return found == by_symbol_.end() ? std::nullopt : std::optional(found->second);
    }

    void write(const Bytes& order) const {
        std::vector<std::string> traits;
        Bytes colours;
        Bytes patterns;
        Bytes by_number(index(blocks_.back().number) + 1,
                        low_byte(std::find(order.begin(), order.end(), 0) - order.begin()));
        for (const std::uint8_t place : order) {
            const Entry& block = blocks_[place];
            by_number[block.number] = low_byte(std::ssize(colours));
            traits.push_back(fmt::format("traits_of_type[{}]", block.type));
            colours.push_back(block.colour);
            patterns.insert(patterns.end(), block.rows.begin(), block.rows.end());
        }
        packing_.out.constant("block_zero", by_number[0], "u8");
        packing_.out.list("block_traits", "u8", traits, page_alignment);
        packing_.out.table("block_colours", "u8", colours, page_alignment);
        assets::credit(packing_.out, {"pictures", "blocks", 1});
        packing_.out.table("block_patterns", "u8", patterns);
        packing_.out.table("packed_blocks", "u8", by_number);
    }

private:
    struct Entry {
        std::uint8_t number = 0;
        std::uint8_t type = 0;
        std::uint8_t colour = 7;
        Bytes rows = Bytes(cell_side);
    };

    void add(const std::vector<front::Setting>& fields, const assets::Image& sheet) {
        Entry block{byte_of(fields[0]), byte_of(fields[2]), byte_of(fields[3])};
        const std::u32string symbol = code_points(fields[1].text);
        if (symbol.size() != 1 || !by_symbol_.emplace(symbol[0], low_byte(std::ssize(blocks_))).second) {
            packing_.diagnostics.error(fields[1].span, "each block needs one character of its own; change this one");
        }
        if (block.type > last_block_type) {
            packing_.diagnostics.error(fields[2].span, "this is no type of block; use one such as wall_block");
            block.type = 0;
        }
        const assets::Rectangle part = sheet_cell(block.number);
        if (!sheet.empty() && !sheet.contains(part.x + cell_side - 1, part.y + cell_side - 1)) {
            packing_.diagnostics.error(
                fields[0].span, "the blocks' picture ends before this one, at {}, {}; enlarge it", part.x, part.y);
        }
        block.rows = ink_bits(sheet, part, assets::spectrum_paper(block.colour));
        blocks_.push_back(std::move(block));
    }

    Packing& packing_;
    std::vector<Entry> blocks_;
    std::map<char32_t, std::uint8_t> by_symbol_;
};

Bytes read_map(Packing& packing, const front::Setting& map, Window window, const BlockSet& blocks) {
    Bytes cells;
    const std::vector<std::string_view> rows = split_rows(map.text);
    if (map.given && std::ssize(rows) != window.height) {
        packing.diagnostics.error(map.span, "this map has {} rows; give it the window's {}", rows.size(),
                                  window.height);
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const std::u32string symbols = code_points(rows[row]);
        if (std::ssize(symbols) != window.width) {
            packing.diagnostics.error(row_span(map, row), "this row has {} cells; give it the window's {}",
                                      symbols.size(), window.width);
        }
        for (const char32_t symbol : symbols) {
            const std::optional<std::uint8_t> block = blocks.find(symbol);
            cells.push_back(block.value_or(0));
            if (block) continue;
            packing.diagnostics.error(row_span(map, row), "no block has the symbol '{}'; add one, or use another",
                                      printable(to_utf8(symbol)));
            break;
        }
    }
    cells.resize(index(window.cells()));
    return cells;
}

/// Gaps are null.
std::vector<const front::Member*> rooms_by_number(Packing& packing) {
    std::vector<const front::Member*> rooms;
    for (const front::Member& room : packing.members("room")) {
        const std::size_t number = byte_of(room.settings.at("number"));
        if (number == no_room || (number < rooms.size() && rooms[number] != nullptr)) {
            packing.diagnostics.error(
                room.span, "each room needs a `number` of its own, below {}; give this one another", no_room);
            continue;
        }
        rooms.resize(std::max(rooms.size(), number + 1));
        rooms[number] = &room;
    }
    return rooms;
}

/// What `unpacking.pulo` needs to read any room.
void write_room_model(assets::PuloText& out, const CodedRooms& coded, const BlockSet& blocks) {
    out.constant("background_block", coded.background, "u8");
    out.truth("uses_successors", !coded.successors.empty());
    out.truth("background_is_blank", blocks.is_blank(coded.blocks[coded.background]));
    out.table("blocks_after", "u8", ByteView(coded.successors).first(coded.successors.size() / 2));
    out.table("blocks_under", "u8", ByteView(coded.successors).last(coded.successors.size() / 2));
    out.constant("first_run_total", static_cast<std::int64_t>(coded.first_run_total), "u8");
    out.table("room_code_totals", "u8", coded.code_totals);
    out.constant("first_block_total", static_cast<std::int64_t>(coded.first_block_total), "u8");
    out.table("room_runs", "u8", coded.runs);
}

/// One more room, of block 0, stands for all those that do not exist.
void pack_maps(Packing& packing, const std::vector<const front::Member*>& rooms) {
    const Window window = pack_window(packing);
    const BlockSet blocks(packing);
    std::vector<Bytes> maps(rooms.size() + 1, Bytes(index(window.cells())));
    for (std::size_t number = 0; number < rooms.size(); ++number) {
        if (rooms[number] == nullptr) continue;
        maps[number] = read_map(packing, rooms[number]->settings.at("map"), window, blocks);
    }
    CodedRooms coded = code_rooms(maps, index(window.width), blocks.size(), packing.target != Target::host);
    if (!packing.has_room_for(coded.bits.size(), "rooms")) {
        coded.bits.clear();
        coded.starts.assign(maps.size(), 0);
    }
    blocks.write(coded.blocks);
    packing.out.constant("room_count", std::ssize(rooms), "u8");
    write_room_model(packing.out, coded, blocks);
    for (std::size_t number = 0; number < rooms.size(); ++number) {
        if (rooms[number] != nullptr) assets::credit(packing.out, {"rooms", rooms[number]->name, coded.sizes[number]});
    }
    packing.out.table("room_bits", "u8", coded.bits);
    packing.narrowest_table("room_starts", coded.starts);
}

template <class Thing>
bool is_numbered(const std::vector<const Thing*>& things, std::size_t number) {
    return number < things.size() && things[number] != nullptr;
}

/// Few pairs of a type and an image occur, so a placing names its pair.
void pack_placings(Packing& packing, const std::vector<const front::Member*>& rooms) {
    const std::vector<const front::Setting*> known_images = packing.by_number("sprite_image");
    std::map<std::pair<int, int>, int> pairs;
    std::vector<int> firsts{0};
    std::vector<int> kinds;
    Bytes types;
    Bytes images;
    Bytes xs;
    Bytes ys;
    for (const front::Member* room : rooms) {
        for (std::size_t at = 0; room != nullptr && at < room->settings.at("place").items.size(); ++at) {
            const std::vector<front::Setting>& fields = room->settings.at("place").items[at].items;
            if (!is_numbered(known_images, byte_of(fields[1]))) {
                packing.warn_of_missing("sprite image", byte_of(fields[1]), "this sprite is invisible", fields[1].span);
            }
            const auto [pair, is_new] = pairs.try_emplace({byte_of(fields[0]), byte_of(fields[1])}, pairs.size());
            if (is_new) {
                types.push_back(byte_of(fields[0]));
                images.push_back(byte_of(fields[1]));
            }
            kinds.push_back(pair->second);
            xs.push_back(byte_of(fields[2]));
            ys.push_back(byte_of(fields[3]));
        }
        firsts.push_back(static_cast<int>(kinds.size()));
    }
    packing.narrowest_table("room_placings", firsts);
    packing.narrowest_table("placing_kinds", kinds);
    packing.out.table("placed_types", "u8", types);
    packing.out.table("placed_images", "u8", images);
    packing.out.table("placing_xs", "u8", xs);
    packing.out.table("placing_ys", "u8", ys);
}

Bytes read_world_row(Packing& packing, std::string_view row, Span span) {
    Bytes cells;
    for (std::size_t at = row.find_first_not_of(" \t"); at < row.size(); at = row.find_first_not_of(" \t", at)) {
        const std::string_view cell = row.substr(at, row.find_first_of(" \t", at) - at);
        std::uint8_t room = no_room;
        const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), room);
        if (cell != "." && (error != std::errc() || end != cell.data() + cell.size())) {
            packing.diagnostics.error(span, "'{}' is no room's number; write one, or a dot for no room",
                                      printable(cell));
        }
        cells.push_back(room);
        at += cell.size();
    }
    return cells;
}

/// The game starts in the last cell that holds its first screen, or else in the first cell.
void pack_world(Packing& packing, const std::vector<const front::Member*>& rooms) {
    const front::Setting& world = packing.setting("world");
    const std::uint8_t start = byte_of(packing.setting("start_screen"));
    std::vector<Bytes> rows;
    std::size_t width = 1;
    for (const std::string_view row : split_rows(world.text)) {
        rows.push_back(read_world_row(packing, row, row_span(world, rows.size())));
        width = std::max(width, rows.back().size());
        for (const std::uint8_t room : rows.back()) {
            if (room == no_room || is_numbered(rooms, room)) continue;
            packing.warn_of_missing("room", room, "that place is empty", row_span(world, rows.size() - 1));
        }
    }
    Bytes cells;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        cells.resize(row * width, no_room);
        cells.insert(cells.end(), rows[row].begin(), rows[row].end());
    }
    if (cells.empty()) cells.push_back(start);
    if (cells.size() > most_things) {
        packing.diagnostics.error(world.span, "the world has {} cells; keep to {}", cells.size(), most_things);
        cells.resize(most_things);
    }
    const auto last = std::find(cells.rbegin(), cells.rend(), start);
    if (last == cells.rend() && start != no_room && packing.setting("start_screen").given) {
        packing.warn_of_missing("place in the world for room", start, "the game starts at the top left", world.span);
    }
    packing.out.constant("start_cell", last == cells.rend() ? 0 : cells.rend() - last - 1, "u8");
    packing.out.constant("world_width", static_cast<std::uint8_t>(width), "u8");
    packing.out.table("world_rooms", "u8", cells);
}

}  // namespace

void pack_rooms(Packing& packing) {
    const std::vector<const front::Member*> rooms = rooms_by_number(packing);
    pack_maps(packing, rooms);
    pack_placings(packing, rooms);
    pack_world(packing, rooms);
}

}  // namespace pulo::agd
