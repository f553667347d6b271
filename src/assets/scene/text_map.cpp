// A map that is drawn in the source, with one character for each place.
#include <set>

#include "assets/scene/maps.hpp"
#include "base/text.hpp"

namespace pulo::assets {
namespace {

struct Row {
    std::u32string characters;
    Span span;
    bool is_traced = false;  ///< its span is its own line, not the whole map

    /// Without the blanks at its end.
    std::size_t seen_length() const { return characters.find_last_not_of(U" \t") + 1; }

    Span span_of(std::size_t column) const {
        if (!is_traced) return span;
        std::uint32_t begin = span.begin;
        for (const char32_t c : characters.substr(0, column)) begin += static_cast<std::uint32_t>(to_utf8(c).size());
        return {span.file, begin, std::min(begin + 1, span.end)};
    }
};

std::vector<Row> rows_of(const front::Setting& map) {
    std::vector<Row> rows;
    for (std::size_t begin = 0; begin <= map.text.size();) {
        const std::size_t end = std::min(map.text.find('\n', begin), map.text.size());
        const bool is_traced = rows.size() < map.lines.size();
        rows.push_back({code_points(std::string_view(map.text).substr(begin, end - begin)),
                        is_traced ? map.lines[rows.size()] : map.span, is_traced});
        begin = end + 1;
    }
    while (!rows.empty() && rows.back().seen_length() == 0) rows.pop_back();
    return rows;
}

/// The length of most rows. Those that are shorter, or show anything beyond it, are reported.
std::size_t width_of(const std::vector<Row>& rows, Diagnostics& diagnostics) {
    std::size_t longest_seen = 0;
    for (const Row& row : rows) longest_seen = std::max(longest_seen, row.seen_length());
    // Spaces can fill up a row, but nobody can see that they make it longer than all the others.
    std::map<std::size_t, std::size_t> counts;
    std::size_t width = 0;
    for (const Row& row : rows) {
        const std::size_t length = std::min(row.characters.size(), longest_seen);
        const std::size_t count = ++counts[length];
        if (count > counts[width]) width = length;
    }
    for (const Row& row : rows) {
        const bool is_short = row.characters.size() < width;
        if (!is_short && row.seen_length() <= width) continue;
        const std::size_t length = is_short ? row.characters.size() : row.seen_length();
        diagnostics.error(row.span_of(std::min(length, width)),
                          "this row of the map has {} characters, and the others have {}; {}", length, width,
                          is_short ? "fill it up with dots" : "make them all as long");
    }
    return width;
}

std::string hint_for(const std::string& character, const Legend& legend) {
    if (character == "\t") return "; it is a tab, so put dots in its place";
    if (character == "\u00A0") return "; it is a no-break space, so put a dot in its place";
    const std::vector<std::string> known = legend.texts();
    for (const std::u32string_view alike : {U"0Oo", U"1lI|", U"-_"}) {
        if (alike.find(code_points(character)) == std::u32string::npos) continue;
        for (const char32_t other : alike) {
            if (legend.find(to_utf8(other))) return fmt::format("; did you mean '{}'?", to_utf8(other));
        }
    }
    std::string close = did_you_mean(character, known);
    if (!close.empty()) return close;
    return known.empty() ? fmt::format("; add a line such as: legend {{ \"{}\" wall }}", character)
                         : "; add it there, or use one of " + quoted_list(known);
}

}  // namespace

void lay_text_map(const LevelSource& source, const front::Setting& map, std::optional<Plan>& plan) {
    Diagnostics& diagnostics = source.stage.diagnostics;
    const int size = source.stage.tile_size;
    const std::vector<Row> rows = rows_of(map);
    const std::size_t width = rows.empty() ? 0 : width_of(rows, diagnostics);
    if (width == 0) return;
    if (!plan) plan = source.start_plan(static_cast<std::int64_t>(width) * size, std::ssize(rows) * size, map.span);
    if (!plan) return;
    if (std::ssize(rows) > plan->rows() || width > static_cast<std::size_t>(plan->columns())) {
        diagnostics.error(map.span,
                          "this map is {} by {} tiles, and the file that it lies over is {} by {}; make it smaller",
                          width, rows.size(), plan->columns(), plan->rows());
        return;
    }
    std::set<char32_t> reported{U'.', U' '};
    for (std::size_t y = 0; y < rows.size(); ++y) {
        const Row& row = rows[y];
        for (std::size_t x = 0; x < std::min(width, row.characters.size()); ++x) {
            const Rectangle where{static_cast<int>(x) * size, static_cast<int>(y) * size, size, size};
            const std::string character = to_utf8(row.characters[x]);
            if (const std::optional<Meaning> meaning = source.legend.find(character)) {
                if (meaning->kind != 0) plan->place(meaning->kind, where);
                if (meaning->tile != TileId::none) lay_tile(*plan, source.tiles, meaning->tile, where.x, where.y);
            } else if (reported.insert(row.characters[x]).second) {
                diagnostics.error(row.span_of(x), "'{}' is not in this level's legend{}", character,
                                  hint_for(character, source.legend));
            }
        }
    }
}

}  // namespace pulo::assets
