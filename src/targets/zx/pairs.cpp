#include "targets/zx/pairs.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace pulo::targets::zx {
namespace {

using Neighbours = std::pair<std::uint8_t, std::uint8_t>;  // looks

/// A pair with no picture costs about 900 T-states more in every tick that scrolls it.
constexpr int most_unready_in_view = 4;

/// How much each pair is wanted.
class Census {
public:
    Census(const assets::SceneArt& art, const Scenery& scenery) : art_(art), scenery_(scenery) {
        for (const assets::CellMap& level : art.levels) count_level(level);
        count_blocks();
        for (const assets::CellMap& first : art.levels) {
            for (const assets::CellMap& second : art.levels) {
                if (first.piece && second.piece) count_join(first, second);
            }
        }
    }

    std::vector<Neighbours> commonest_first() const {
        std::vector<Neighbours> order;
        for (const auto& entry : weights_) order.push_back(entry.first);
        std::stable_sort(order.begin(), order.end(),
                         [&](Neighbours one, Neighbours other) { return weights_.at(one) > weights_.at(other); });
        return order;
    }

    /// The most cells that any view of a level that scrolls has which are not among `ready`.
    int worst_view(const std::set<Neighbours>& ready) const {
        const auto view_columns = static_cast<std::size_t>(art_.view_width / Cell::size);
        int worst = 0;
        for (const assets::CellMap& level : art_.levels) {
            if (!art_.scrolls(level)) continue;
            std::vector<int> unready(static_cast<std::size_t>(level.columns));
            each_pair(level,
                      [&](std::size_t column, Neighbours pair) { unready[column] += ready.contains(pair) ? 0 : 1; });
            int in_view = 0;
            for (std::size_t column = 0; column < unready.size(); ++column) {
                in_view += unready[column] - (column >= view_columns ? unready[column - view_columns] : 0);
                worst = std::max(worst, in_view);
            }
        }
        return worst;
    }

private:
    static constexpr int scrolled = 16;
    static constexpr int likely = 4;
    static constexpr int standing = 2;  // a room's cells are painted again only where sprites pass
    static constexpr int possible = 1;

    Neighbours looks_of(std::uint8_t left, std::uint8_t right) const {
        return {scenery_.cell_look[left], scenery_.cell_look[scenery_.phases() > 1 ? right : left]};
    }

    /// Past a level's last column the map holds cell 0.
    template <class Visit>
    void each_pair(const assets::CellMap& level, Visit visit) const {
        const auto columns = static_cast<std::size_t>(level.columns);
        for (std::size_t at = 0; at < level.cells.size(); ++at) {
            const bool is_last = (at + 1) % columns == 0;
            visit(at % columns, looks_of(level.cells[at], is_last ? 0 : level.cells[at + 1]));
        }
    }

    void count_level(const assets::CellMap& level) {
        const int weight = art_.scrolls(level) ? scrolled : standing;
        each_pair(level, [&](std::size_t /*column*/, Neighbours pair) { weights_[pair] += weight; });
    }

    /// A game may put a block beside itself, or take its neighbour away.
    void count_blocks() {
        const auto width = static_cast<std::size_t>(art_.tile_size / Cell::size);
        weights_[looks_of(0, 0)] += scrolled;
        for (std::size_t at = 0; at + width <= art_.block_cells.size(); at += width) {
            const std::uint8_t first = art_.block_cells[at];
            const std::uint8_t last = art_.block_cells[at + width - 1];
            weights_[looks_of(first, last)] += standing;
            for (const Neighbours& pair : {looks_of(last, first), looks_of(last, 0), looks_of(0, first)}) {
                weights_[pair] += possible;
            }
        }
    }

    /// An endless track may lay any piece after any other.
    void count_join(const assets::CellMap& first, const assets::CellMap& second) {
        if (first.cells.empty() || second.cells.empty()) return;
        const auto cell_at = [](const assets::CellMap& map, int column, int row_from_bottom) -> std::uint8_t {
            const int at = (map.rows - 1 - row_from_bottom) * map.columns + column;
            return at < 0 ? 0 : map.cells[static_cast<std::size_t>(at)];
        };
        for (int row = 0; row < std::max(first.rows, second.rows); ++row) {
            weights_[looks_of(cell_at(first, first.columns - 1, row), cell_at(second, 0, row))] += likely;
        }
    }

    const assets::SceneArt& art_;
    const Scenery& scenery_;
    std::map<Neighbours, int> weights_;
};

void find_looks(const Look& look, Scenery& scenery) {
    std::map<Cell, std::uint8_t> ids;
    for (const Cell& cell : look.cells) {
        const auto [entry, is_new] = ids.try_emplace(cell, static_cast<std::uint8_t>(ids.size()));
        if (is_new) scenery.looks.push_back(cell);
        scenery.cell_look.push_back(entry->second);
    }
}

}  // namespace

bool Pair::is_still() const { return std::equal(pictures.begin() + 1, pictures.end(), pictures.begin()); }

Scenery choose_pairs(const assets::SceneArt& art, const Look& look, int step) {
    Scenery scenery{.step = art.can_scroll() ? step : Cell::size};
    find_looks(look, scenery);

    const Census census(art, scenery);
    const std::vector<Neighbours> wanted = census.commonest_first();
    const auto first_of = [&](std::size_t count) { return std::span(wanted).first(std::min(count, wanted.size())); };
    scenery.capacity = Scenery::slots_in_page / scenery.phases();
    while (scenery.capacity < Scenery::slots_in_page) {
        const auto ready = first_of(scenery.capacity);
        if (census.worst_view({ready.begin(), ready.end()}) <= most_unready_in_view) break;
        scenery.capacity *= 2;
    }

    for (const auto& [left, right] : first_of(scenery.capacity)) {
        Pair& pair = scenery.pairs.emplace_back(Pair{left, right});
        for (int phase = 0; phase < Cell::size; phase += scenery.step) {
            pair.pictures.push_back(convert_pair(scenery.looks[left], scenery.looks[right], phase, look.background));
        }
    }
    return scenery;
}

}  // namespace pulo::targets::zx
