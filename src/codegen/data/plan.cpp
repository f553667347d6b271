// Chooses the layout from the traffic.
//
// An indexed row is cheapest at the start of a page, where its index is its low address byte, and next cheapest
// anywhere within one page. Page starts are few, and each one cuts the free memory into pieces, so the busiest rows
// get them. The busiest variables that are reached directly go to the near area.

#include <algorithm>
#include <numeric>

#include "codegen/data/layout.hpp"

namespace pulo::codegen {
namespace {

constexpr int page_size = 256;

struct Limits {
    int near_bytes = 0;
    int near_slots = 0;      ///< of those, how many are kept for frames
    int ram_pages = 0;       ///< that variables may fill
    int variable_pages = 0;  ///< whose starts rows may have
    int constant_pages = 0;
};

/// A page start has to save at least this much.
constexpr float page_price = 8;

Limits limits_for(const Options& options) {
    if (options.cpu == assembly::Cpu::z80) return {page_size, 40, 100, 24, 8};
    return {options.high_ram_bytes, std::min(24, options.high_ram_bytes / 3), 29, 29, 16};
}

class LayoutPlanner {
public:
    LayoutPlanner(const ir::Module& module, const Traffic& traffic, const Options& options)
        : module_(module), traffic_(traffic), limits_(limits_for(options)) {
        layout_.cpu = options.cpu;
    }

    Layout plan() {
        for (const ir::GlobalId id : module_.globals.ids()) add_rows(id);
        fill_near_area();
        give_page_starts(false, std::min(limits_.variable_pages, free_ram_pages()));
        give_page_starts(true, limits_.constant_pages);
        line_up_groups(std::min(limits_.variable_pages, free_ram_pages()));
        for (const std::size_t row : unplaced()) add_anchor({.rows = {row}, .room = room_for(row)});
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

    float total(const std::map<Part, float>& uses, std::size_t row) const {
        const auto of = [&](Part part) { return uses.contains(part) ? uses.at(part) : 0; };
        const Row& found = layout_.rows[row];
        return of(found.part) + (found.stride == 2 ? of({found.part.global, 1}) : 0);
    }
    float indexed(std::size_t row) const { return total(traffic_.indexed, row); }
    int room_for(std::size_t row) const {
        const int size = layout_.rows[row].size;
        return indexed(row) > 0 && size <= page_size ? size : 0;
    }

    std::vector<std::size_t> unplaced() const {
        std::vector<std::size_t> rows;
        for (std::size_t row = 0; row < layout_.rows.size(); ++row) {
            if (!layout_.rows[row].anchor && !global_of(row).at) rows.push_back(row);
        }
        return rows;
    }

    /// The unplaced rows that are worth anything, the best first.
    template <class Worth>
    std::vector<std::size_t> ranked(Worth worth) const {
        std::vector<std::pair<float, std::size_t>> scored;
        for (const std::size_t row : unplaced()) {
            if (const float score = worth(row); score > 0) scored.emplace_back(-score, row);
        }
        std::ranges::sort(scored);
        std::vector<std::size_t> rows(scored.size());
        std::ranges::transform(scored, rows.begin(), [](const auto& entry) { return entry.second; });
        return rows;
    }

    void add_anchor(Anchor anchor) {
        const auto id = static_cast<AnchorId>(layout_.anchors.size());
        int offset = 0;
        for (const std::size_t at : anchor.rows) {
            Row& row = layout_.rows[at];
            const int alignment = global_of(at).alignment;
            anchor.starts_page |= alignment >= page_size;
            row.anchor = id;
            row.offset = offset;
            row.within_page = row.size <= (anchor.starts_page ? page_size : anchor.room);
            offset += anchor.shape == Anchor::Shape::pages ? page_size : row.size;
        }
        layout_.anchors.add(std::move(anchor));
    }

    void fill_near_area() {
        std::vector<std::size_t> rows;
        for (const std::size_t row : ranked([&](std::size_t row) {
                 const bool may_move = !global_of(row).constant && global_of(row).alignment <= 1;
                 return may_move ? total(traffic_.direct, row) / static_cast<float>(layout_.rows[row].size) : 0;
             })) {
            const int size = layout_.rows[row].size;
            const bool suits = size <= 2 || (size <= 8 && indexed(row) == 0);
            if (!suits || layout_.near_size + size > limits_.near_bytes - limits_.near_slots) continue;
            layout_.near_size += size;
            rows.push_back(row);
        }
        std::ranges::sort(rows);  // what is declared together tends to be used together
        layout_.near_slots = limits_.near_bytes - layout_.near_size;
        add_anchor({.rows = rows, .room = page_size, .heat = assembly::Heat::hot});
    }

    /// How many pages the variables that need whole pages leave over.
    int free_ram_pages() const {
        int pages = limits_.ram_pages;
        for (std::size_t row = 0; row < layout_.rows.size(); ++row) {
            const int size = layout_.rows[row].size;
            if (global_of(row).constant || global_of(row).at) continue;
            if (size > page_size / 2 || global_of(row).alignment >= page_size)
                pages -= (size + page_size - 1) / page_size;
        }
        return pages;
    }

    void give_page_starts(bool constant, int pages) {
        std::vector<std::size_t> chosen;
        for (const std::size_t row : ranked([&](std::size_t row) {
                 return global_of(row).constant == constant ? indexed(row) - page_price : 0;
             })) {
            const int size = layout_.rows[row].size;
            const bool has_own_pages = !constant && size > page_size / 2;
            if (!has_own_pages && pages-- <= 0) continue;
            if (size > page_size / 2 || global_of(row).alignment > 1) {
                add_anchor({.rows = {row}, .starts_page = true});
            } else {
                chosen.push_back(row);
            }
        }
        for (std::vector<std::size_t>& rows : neighbours(chosen)) {
            add_anchor({Anchor::Shape::pages, std::move(rows), true, 0, assembly::Heat::hot});
        }
    }

    /// Rows of one group that missed the page starts can still share their low address byte.
    void line_up_groups(int pages) {
        std::map<std::uint32_t, std::vector<std::size_t>> groups;
        for (const std::size_t row : ranked([&](std::size_t row) { return indexed(row); })) {
            const ir::Global& global = global_of(row);
            const bool suits = !global.constant && global.alignment <= 1 && layout_.rows[row].size <= page_size / 4;
            if (global.group != 0 && suits) groups[global.group].push_back(row);
        }
        for (auto& [group, rows] : groups) {
            while (rows.size() > 1 && pages > 1) {
                const auto end = rows.begin() + std::min<std::ptrdiff_t>(std::ssize(rows), pages);
                Anchor anchor{.shape = Anchor::Shape::pages};
                for (const std::vector<std::size_t>& chain : neighbours({rows.begin(), end})) {
                    anchor.rows.insert(anchor.rows.end(), chain.begin(), chain.end());
                }
                // The linker keeps the first row within a page, so none may be longer than that one.
                anchor.room = layout_.rows[anchor.rows[0]].size;
                std::erase_if(anchor.rows, [&](std::size_t row) { return layout_.rows[row].size > anchor.room; });
                add_anchor(std::move(anchor));
                rows.erase(rows.begin(), end);
            }
        }
    }

    /// Strings the rows into chains, joining first those that are most often reached one after the other.
    std::vector<std::vector<std::size_t>> neighbours(const std::vector<std::size_t>& rows) const {
        std::map<std::pair<std::size_t, std::size_t>, float> pull;
        for (const auto& [parts, weight] : traffic_.steps_between) {
            const auto number = [&](Part part) {
                return static_cast<std::size_t>(&layout_.row_of(part) - layout_.rows.data());
            };
            pull[std::minmax(number(parts.first), number(parts.second))] += weight;
        }
        std::vector<std::pair<std::pair<std::size_t, std::size_t>, float>> links(pull.begin(), pull.end());
        std::ranges::stable_sort(links, std::greater(), [](const auto& link) { return link.second; });

        std::vector<std::vector<std::size_t>> chains(rows.size());
        std::ranges::transform(rows, chains.begin(), [](std::size_t row) { return std::vector{row}; });
        const auto ending_in = [&](std::size_t row) {
            return std::ranges::find_if(chains,
                                        [&](const auto& chain) { return chain.front() == row || chain.back() == row; });
        };
        for (const auto& [ends, weight] : links) {
            const auto left = ending_in(ends.first);
            const auto right = ending_in(ends.second);
            if (left == chains.end() || right == chains.end() || left == right) continue;
            if (left->back() != ends.first) std::ranges::reverse(*left);
            if (right->front() != ends.second) std::ranges::reverse(*right);
            left->insert(left->end(), right->begin(), right->end());
            chains.erase(right);
        }
        return chains;
    }

    const ir::Module& module_;
    const Traffic& traffic_;
    Limits limits_;
    Layout layout_;
};

}  // namespace

Layout plan_layout(const ir::Module& module, const Traffic& traffic, const Options& options) {
    return LayoutPlanner(module, traffic, options).plan();
}

}  // namespace pulo::codegen
