// Chooses the layout from the traffic.
//
// Rows that share their indices form bands, at one offset in neighbouring pages, so that they share a low address
// byte too. At the start of the pages, that byte is the index itself. At their end, a counter that is kept as an
// address wraps to zero just as its loop is done. Both places are few, and each band cuts the free memory into
// pieces, so the bands that gain most get them. The busiest variables that are reached directly go to the near area.

#include <algorithm>
#include <cmath>

#include "codegen/data/bands.hpp"

namespace pulo::codegen {
namespace {

constexpr int page_size = 256;

struct Limits {
    int near_bytes = 0;
    int near_slots = 0;      ///< of those, how many are kept for frames
    int ram_pages = 0;       ///< that variables may fill
    int variable_pages = 0;  ///< that bands may spread over
    int constant_pages = 0;
    int longest_aligned = 0x10000;  ///< of the variables that start a page just because they nearly fill one
};

/// The start or end of a page has to save at least this much.
constexpr float page_price = 3;

Limits limits_for(const Options& options) {
    if (options.is_short_of_room) {
        Limits limits = limits_for({.cpu = options.cpu, .high_ram_bytes = options.high_ram_bytes});
        limits.variable_pages = std::min(limits.variable_pages, 12);
        limits.constant_pages = 4;
        limits.longest_aligned = page_size;
        return limits;
    }
    if (options.cpu == assembly::Cpu::z80)
        return {.near_bytes = page_size, .near_slots = 40, .ram_pages = 100, .variable_pages = 24, .constant_pages = 8};
    return {.near_bytes = options.high_ram_bytes,
            .near_slots = std::min(24, options.high_ram_bytes / 3),
            .ram_pages = 30,
            .variable_pages = 30,
            .constant_pages = 24};
}

class LayoutPlanner {
public:
    LayoutPlanner(const ir::Module& module, const Options& options) : module_(module), limits_(limits_for(options)) {
        layout_.cpu = options.cpu;
        for (const ir::GlobalId id : module_.globals.ids()) add_rows(id);
        layout_.anchors.add({.is_packed = true, .room = page_size, .heat = assembly::Heat::hot});
        layout_.anchors.add({});
    }

    Layout sketch() {
        for (const std::size_t row : unplaced()) add_anchor({.rows = {row}, .page_offset = 0});
        return std::move(layout_);
    }

    Layout plan(const Traffic& traffic) {
        indexed_.resize(layout_.rows.size());
        for (const Indexing& indexing : traffic.indexings) {
            for (const auto& [row, worth] : indexing.rows) indexed_[row] += worth;
        }
        if (layout_.cpu == assembly::Cpu::z80) choose_focus(traffic);
        fill_near_area(traffic);
        place_bands(traffic, false, std::min(limits_.variable_pages, free_ram_pages()));
        place_bands(traffic, true, limits_.constant_pages);
        for (const std::size_t row : unplaced()) {
            const int size = layout_.rows[row].size;
            add_anchor({.rows = {row}, .room = indexed_[row] > 0 && size <= page_size ? size : 0});
        }
        layout_.gap_bytes = count_gaps();
        return std::move(layout_);
    }

private:
    const ir::Global& global_of(std::size_t row) const { return module_.globals[layout_.rows[row].part.global]; }

    void add_rows(ir::GlobalId id) {
        const ir::Global& global = module_.globals[id];
        layout_.first_row.add(layout_.rows.size());
        const int length = static_cast<int>(global.length);
        const bool is_word = global.type == ir::Type::word;
        const bool keeps_order = global.exposed || global.at || (global.observed && global.group == 0);
        if (is_word && length > 1 && !keeps_order) {
            layout_.rows.push_back({.part = {id, 0}, .size = length, .is_plane = true});
            layout_.rows.push_back({.part = {id, 1}, .size = length, .is_plane = true});
            return;
        }
        Row row{.part = {id, 0}, .size = is_word ? length * 2 : length, .stride = is_word ? 2 : 1};
        row.offset = global.at.value_or(0);
        row.within_page = global.at && row.offset % page_size + row.size <= page_size;
        layout_.rows.push_back(row);
    }

    std::vector<std::size_t> unplaced() const {
        std::vector<std::size_t> rows;
        for (std::size_t row = 0; row < layout_.rows.size(); ++row) {
            if (!layout_.rows[row].anchor && !global_of(row).at) rows.push_back(row);
        }
        return rows;
    }

    /// Each row starts 256 bytes after the one before.
    void add_anchor(Anchor anchor) {
        if (global_of(anchor.rows[0]).alignment >= page_size) anchor.page_offset = 0;
        if (anchor.page_offset) anchor.room = page_size - *anchor.page_offset;
        int offset = 0;
        for (const std::size_t at : anchor.rows) {
            Row& row = layout_.rows[at];
            row.anchor = static_cast<AnchorId>(layout_.anchors.size());
            row.offset = std::exchange(offset, offset + page_size);
            row.within_page = row.size <= anchor.room;
        }
        layout_.anchors.add(std::move(anchor));
    }

    /// Where the bands overlap, their gaps are the same gaps.
    int count_gaps() const {
        std::array<int, 2> starts{};
        int longest = 0;
        int filled = 0;
        for (const Anchor& anchor : layout_.anchors) {
            if (anchor.rows.empty() || anchor.is_packed) continue;
            const ir::Global& global = global_of(anchor.rows[0]);
            if (!global.constant && layout_.cpu == assembly::Cpu::sm83) continue;
            const int size = layout_.rows[anchor.rows[0]].size;
            const int count = static_cast<int>(anchor.rows.size());
            if (anchor.page_offset) starts[*anchor.page_offset == 0 ? 0 : 1] += count;
            longest = std::max(longest, count);
            if (anchor.page_offset || count > 1) filled += count * ((size - 1) % page_size + 1);
        }
        return std::max(0, std::max({starts[0], starts[1], longest}) * page_size - filled);
    }

    /// The rows that one index could reach through IX, the most used first, and how many places would then gain.
    std::pair<int, std::vector<std::size_t>> rows_for_focus(const Traffic& traffic,
                                                            const std::map<std::size_t, int>& uses) const {
        constexpr int reach = page_size / 2;
        std::vector<std::size_t> rows;
        for (const auto& [row, count] : uses) {
            const bool suits = !global_of(row).constant && !global_of(row).at && global_of(row).alignment <= 1 &&
                               layout_.rows[row].stride == 1;
            if (suits && layout_.rows[row].size <= reach / 2) rows.push_back(row);
        }
        if (rows.empty()) return {};
        std::ranges::stable_sort(rows, std::greater(), [&](std::size_t row) { return uses.at(row); });
        const int size = layout_.rows[rows[0]].size;
        std::erase_if(rows, [&](std::size_t row) { return layout_.rows[row].size != size; });
        rows.resize(std::min(rows.size(), static_cast<std::size_t>(reach / size + (reach - 1) / size + 1)));
        int gain = 0;
        for (const std::size_t row : rows) gain += uses.at(row) - (traffic.places.at(row) - uses.at(row)) / 2;
        return {gain, rows};
    }

    void choose_focus(const Traffic& traffic) {
        constexpr int least_gain = 12;
        const auto answers_in_ix = [](const ir::Function& function) {
            return function.external && function.external->result_register.starts_with("ix");
        };
        if (std::any_of(module_.functions.begin(), module_.functions.end(), answers_in_ix)) return;
        std::pair<int, std::vector<std::size_t>> best{least_gain, {}};
        std::size_t index = 0;
        for (const auto& [row, uses] : traffic.places_by_index) {
            const ir::Global& global = global_of(row);
            if (global.observed || global.exposed || global.constant || global.at || layout_.rows[row].size != 1)
                continue;
            if (auto found = rows_for_focus(traffic, uses); found.first > best.first)
                std::tie(best, index) = std::pair(found, row);
        }
        std::vector<std::size_t>& rows = best.second;
        if (rows.empty()) return;

        // The row at the centre needs no sum to reach it through HL either.
        const int size = layout_.rows[rows[0]].size;
        const int below = std::max(0, static_cast<int>(rows.size()) - (page_size / 2 - 1) / size - 1);
        const auto by_others = [&](std::size_t row) {
            return traffic.places.at(row) - traffic.places_by_index.at(index).at(row);
        };
        std::iter_swap(rows.begin() + below, std::ranges::max_element(rows, {}, by_others));
        layout_.focus = {layout_.rows[index].part.global, static_cast<AnchorId>(layout_.anchors.size()), below * size};
        for (int offset = 0; const std::size_t at : rows) {
            layout_.rows[at].anchor = layout_.focus->anchor;
            layout_.rows[at].offset = std::exchange(offset, offset + size);
            layout_.rows[at].within_page = true;
        }
        layout_.anchors.add({rows, (page_size - below * size) % page_size, true, 0, assembly::Heat::hot});
    }

    void fill_near_area(const Traffic& traffic) {
        std::vector<std::pair<float, std::size_t>> ranked;
        for (const auto& [row, worth] : traffic.direct) {
            const int size = layout_.rows[row].size;
            const bool is_focus = layout_.focus && layout_.focus->index == layout_.rows[row].part.global;
            const bool may_move = !is_focus && !layout_.rows[row].anchor && !global_of(row).constant &&
                                  !global_of(row).at && global_of(row).alignment <= 1;
            if (may_move && size <= (indexed_[row] > 0 ? 2 : 8))
                ranked.emplace_back(-worth / static_cast<float>(size), row);
        }
        std::ranges::sort(ranked);
        std::vector<std::size_t>& rows = layout_.anchors[Layout::near].rows;
        int room = limits_.near_bytes - limits_.near_slots;
        for (const auto& [worth, row] : ranked) {
            if (layout_.rows[row].size > room) continue;
            room -= layout_.rows[row].size;
            rows.push_back(row);
        }
        std::ranges::sort(rows);  // what is declared together tends to be used together
        for (const std::size_t at : rows) {
            Row& row = layout_.rows[at];
            row.anchor = Layout::near;
            row.offset = std::exchange(layout_.near_size, layout_.near_size + row.size);
            row.within_page = true;
        }
        layout_.near_slots = limits_.near_bytes - layout_.near_size;
    }

    bool fills_pages(const Row& row) const {
        return row.size > page_size * 3 / 4 && row.size <= limits_.longest_aligned;
    }

    /// How many pages are left by the variables that need whole ones.
    int free_ram_pages() const {
        int pages = limits_.ram_pages;
        for (const std::size_t row : unplaced()) {
            if (global_of(row).constant) continue;
            const bool takes_page = fills_pages(layout_.rows[row]) || global_of(row).alignment >= page_size;
            if (takes_page) pages -= (layout_.rows[row].size + page_size - 1) / page_size;
        }
        return std::max(pages, 1);
    }

    void place_bands(const Traffic& traffic, bool constant, int pages) {
        std::vector<std::size_t> rows = unplaced();
        std::erase_if(rows, [&](std::size_t row) { return global_of(row).constant != constant || indexed_[row] == 0; });
        std::vector<Band> bands = form_bands(module_, layout_, traffic, rows, static_cast<std::size_t>(pages));
        std::ranges::stable_sort(bands, std::greater(), [](const Band& band) {
            return std::max(band.gain_at_start, band.gain_at_end) / std::sqrt(static_cast<float>(band.rows.size()));
        });
        int starts = pages;
        int ends = constant ? 0 : pages;
        for (Band& band : bands) {
            const Row& first = layout_.rows[band.rows[0]];
            const int count = static_cast<int>(band.rows.size());
            const float price = page_price * static_cast<float>(count);
            Anchor anchor{.rows = std::move(band.rows), .room = first.size <= page_size ? first.size : 0};
            if (band.gain_at_end > std::max(band.gain_at_start, 0.0F) && count <= ends) {
                anchor.page_offset = page_size - first.size;
                ends -= count;
            } else if (fills_pages(first) && !constant) {
                anchor.page_offset = 0;
            } else if (band.gain_at_start > price && count <= starts) {
                anchor.page_offset = 0;
                starts -= count;
            } else if (constant) {
                if (band.gain_together <= price || count > starts) continue;  // not worth its gaps
                starts -= count;
            }
            if (anchor.page_offset && first.size <= page_size) anchor.heat = assembly::Heat::hot;
            add_anchor(std::move(anchor));
        }
    }

    const ir::Module& module_;
    Limits limits_;
    Layout layout_;
    std::vector<float> indexed_;  ///< by row: the worth of its indexed accesses
};

}  // namespace

Layout sketch_layout(const ir::Module& module, const Options& options) {
    return LayoutPlanner(module, options).sketch();
}

Layout plan_layout(const ir::Module& module, const Traffic& traffic, const Options& options) {
    return LayoutPlanner(module, options).plan(traffic);
}

}  // namespace pulo::codegen
