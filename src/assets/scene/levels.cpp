#include "assets/scene/levels.hpp"

#include <fmt/format.h>

#include <bit>

#include "assets/credits.hpp"
#include "assets/scene/blocks.hpp"
#include "assets/scene/cast.hpp"
#include "assets/scene/maps.hpp"

namespace pulo::assets {
namespace {

constexpr std::size_t longest_list = 128;
constexpr std::size_t longest_repeat = 129;
constexpr std::size_t repeat_bias = 126;

constexpr std::size_t most_level_bytes = 0x7FFF;
constexpr int largest_array = 0xFFFF;
constexpr int narrowest_stride = 32;
/// Pixels beyond the view that the ring of cells must hold, in a game with sides and in an endless one.
constexpr int ring_margin = 64;
constexpr int endless_margin = 96;

class Checksum {
public:
    void add(int value) { sum_ = (sum_ ^ static_cast<std::uint32_t>(value)) * 16777619U; }
    void add(std::string_view text) {
        for (const char c : text) add(c);
    }
    std::uint16_t value() const { return low_word(sum_ ^ sum_ >> 16); }

private:
    std::uint32_t sum_ = 2166136261U;  // FNV-1a
};

class LevelPacker {
public:
    LevelPacker(const Stage& stage, std::span<const Size> picture_sizes, SceneArt& art)
        : stage_(stage),
          picture_sizes_(picture_sizes),
          art_(art),
          tiles_(read_tiles(stage)),
          blocks_(stage, tiles_, art.background) {}

    void pack(PuloText& tables) {
        add(Plan(stage_.view, stage_.tile_size), {});
        widths_.front() = stage_.view.width;
        heights_.front() = stage_.view.height;
        for (const front::Member& level : stage_.family("level")) {
            art_.levels.push_back(add(plan_of(level), level.span));
            credits_.push_back({"levels", level.name, runs_.size() - starts_.back()});
            art_.levels.back().piece = number(level, "piece") != 0;
            art_.levels.back().name = level.name;
            art_.levels.back().span = level.span;
        }
        first_placements_.push_back(placements_.size());
        write_tile_blocks(tables);
        blocks_.finish(tables, art_);
        write_map_size(tables);
        write_which_have_maps(tables);
        tables.table("level_width", "int", widths_);
        tables.table("level_height", "int", heights_);
        for (const Credit& level : credits_) credit(tables, level);
        tables.table("level_blocks", "u8", runs_);
        tables.table("level_start", "u16", starts_);
        tables.table("level_checksum", "u16", checksums_);
        tables.table("level_cast_checksum", "u16", cast_checksums_);
        tables.table("level_placements", "u16", first_placements_);
        write_placements(tables);
    }

    MapNeeds needs;

private:
    /// Once the game has run out of room, its other levels are not read.
    Plan plan_of(const front::Member& level) {
        if (are_runs_full_ || blocks_.is_full()) return {{}, stage_.tile_size};
        Plan plan = plan_level({stage_, tiles_, atlas_, level, needs.members});
        check_for_hero(stage_, level, plan.placements);
        return plan;
    }

    CellMap add(Plan plan, Span span) {
        const Bytes blocks = blocks_.cut(plan, span);
        CellMap cells = blocks_.cells_of(plan, blocks);
        widths_.push_back(plan.area().width);
        heights_.push_back(plan.area().height);
        add_runs(pack_runs(blocks), span);
        checksums_.push_back(checksum_of(cells));
        add_cast(plan, span);
        return cells;
    }

    void add_cast(Plan& plan, Span span) {
        std::vector<Placement>& placed = plan.placements;
        check_numbers(stage_, placed, span);
        placed.resize(std::min(placed.size(), Plan::most_placed));
        move_clear_of_walls(stage_, tiles_, picture_sizes_, plan);
        std::stable_sort(placed.begin(), placed.end(),
                         [](const Placement& a, const Placement& b) { return a.x < b.x; });
        first_placements_.push_back(placements_.size());
        most_placements_ = std::max(most_placements_, std::ssize(placed));
        placements_.insert(placements_.end(), placed.begin(), placed.end());
        for (const Placement& one : placed) needs.texts.insert(needs.texts.end(), one.texts.begin(), one.texts.end());
        cast_checksums_.push_back(checksum_of(placed));
    }

    static std::uint16_t checksum_of(const CellMap& map) {
        Checksum checksum;
        checksum.add(map.columns);
        checksum.add(as_text(map.cells));
        return checksum.value();
    }

    /// By the names of kinds, whose ids change when another is declared.
    std::uint16_t checksum_of(const std::vector<Placement>& placed) const {
        Checksum checksum;
        for (const Placement& placement : placed) {
            checksum.add(stage_.actor(placement.kind).name);
            checksum.add(placement.x);
            checksum.add(placement.y);
            for (const std::string& assignment : placement.assignments) checksum.add(assignment);
        }
        return checksum.value();
    }

    void add_runs(const Bytes& runs, Span span) {
        starts_.push_back(runs_.size());
        if (runs_.size() + runs.size() <= most_level_bytes) {
            runs_.insert(runs_.end(), runs.begin(), runs.end());
        } else {
            are_runs_full_ = true;
            stage_.diagnostics.error(
                span, "with this level the maps take {} bytes, and the limit is {}; make them smaller or plainer",
                runs_.size() + runs.size(), most_level_bytes);
        }
    }

    /// These blocks cost cells and colours, so a game that cannot change its map gets only those of its backdrops.
    void write_tile_blocks(PuloText& tables) {
        const std::span<const front::Member> levels = stage_.family("level");
        Bytes first_blocks{0};
        for (const front::Member& member : stage_.family("tile")) {
            const auto is_behind = [&](const front::Member& level) { return number(level, "backdrop") == member.id; };
            if (!stage_.catalogue.names.contains("set_tile") && std::none_of(levels.begin(), levels.end(), is_behind)) {
                first_blocks.push_back(0);
                continue;
            }
            Plan plan({stage_.tile_size, stage_.tile_size}, stage_.tile_size);
            lay_tile(plan, tiles_, static_cast<TileId>(member.id), 0, 0);
            first_blocks.push_back(blocks_.cut(plan, member.span).front());
        }
        tables.table("tile_block", "u8", first_blocks);
    }

    void write_which_have_maps(PuloText& tables) const {
        std::vector<std::string> truths{"false"};
        for (const front::Member& level : stage_.family("level")) {
            truths.emplace_back(has_map(level) ? "true" : "false");
        }
        tables.list("level_has_map", "bool", truths);
    }

    void write_map_size(PuloText& tables) const {
        const int widest = *std::max_element(widths_.begin(), widths_.end());
        const front::Setting& endless = setting(stage_.catalogue.settings, "endless");
        int needed = std::max(widest, stage_.view.width + ring_margin);
        if (endless.number != 0) needed = widest + stage_.view.width + endless_margin;
        if (needed > Plan::longest_side && widest > widths_.front()) {
            const auto level =
                static_cast<std::size_t>(std::find(widths_.begin(), widths_.end(), widest) - widths_.begin());
            stage_.diagnostics.error(stage_.family("level")[level - 1].span,
                                     "a level of an endless game can be {} pixels wide, and this is {}; split it",
                                     Plan::longest_side - (needed - widest), widest);
        }
        const int columns = std::clamp(pieces_in(needed, cell_size), narrowest_stride, Plan::longest_side / cell_size);
        const int highest = *std::max_element(heights_.begin(), heights_.end());
        art_.map_stride = static_cast<int>(std::bit_ceil(static_cast<unsigned>(columns)));
        art_.map_rows = pieces_in(highest, stage_.tile_size) * stage_.tile_size / cell_size;
        check_map_size(art_, largest_array, "a game", stage_.diagnostics);
        tables.constant("map_stride", art_.map_stride);
        tables.constant("map_rows", art_.map_rows);
    }

    void write_placements(PuloText& tables) const {
        std::vector<std::string> kinds;
        std::vector<int> xs;
        std::vector<int> ys;
        std::map<std::vector<std::string>, std::vector<std::size_t>> by_assignments;
        for (const Placement& placement : placements_) {
            if (!placement.assignments.empty()) by_assignments[placement.assignments].push_back(kinds.size());
            kinds.push_back(fmt::format("kind({})", placement.kind));
            xs.push_back(placement.x);
            ys.push_back(placement.y);
        }
        if (kinds.empty()) kinds.emplace_back("none");
        tables.constant("most_placements", most_placements_);
        tables.list("placement_kind", "kind", kinds);
        tables.table("placement_x", "int", xs);
        tables.table("placement_y", "int", ys);
        tables.line("function set_placed_fields(placed: Actor, placement: u16) {");
        if (!by_assignments.empty()) tables.line("match placement {");
        for (const auto& [assignments, numbers] : by_assignments) {
            tables.line(fmt::format("{} {{\n{}\n}}", fmt::join(numbers, ", "), fmt::join(assignments, "\n")));
        }
        if (!by_assignments.empty()) tables.line("}");
        tables.line("}");
    }

    const Stage& stage_;
    std::span<const Size> picture_sizes_;
    SceneArt& art_;
    Tiles tiles_;
    Blocks blocks_;
    tiled::Atlas atlas_{stage_.gallery};
    Bytes runs_;
    bool are_runs_full_ = false;
    std::vector<Credit> credits_;
    std::vector<Placement> placements_;
    std::ptrdiff_t most_placements_ = 1;
    // By level.
    std::vector<int> widths_;
    std::vector<int> heights_;
    std::vector<std::size_t> starts_;
    std::vector<std::uint16_t> checksums_;
    std::vector<std::uint16_t> cast_checksums_;
    std::vector<std::size_t> first_placements_;
};

}  // namespace

MapNeeds pack_levels(const Stage& stage, std::span<const Size> picture_sizes, PuloText& tables, SceneArt& art) {
    LevelPacker packer(stage, picture_sizes, art);
    packer.pack(tables);
    return std::move(packer.needs);
}

Bytes pack_runs(ByteView blocks) {
    struct Choice {
        std::size_t cost = 0;  ///< in bytes, from here to the end
        std::size_t length = 0;
        bool repeats = false;
    };
    std::vector<Choice> best(blocks.size() + 1);
    for (std::size_t at = blocks.size(); at-- > 0;) {
        best[at].cost = SIZE_MAX;
        bool alike = true;
        for (std::size_t length = 1; length <= std::min(longest_repeat, blocks.size() - at); ++length) {
            alike = alike && blocks[at + length - 1] == blocks[at];
            const bool repeats = alike && length > 1;
            const std::size_t cost = best[at + length].cost + (repeats ? 2 : 1 + length);
            if (cost <= best[at].cost && (repeats || length <= longest_list)) best[at] = {cost, length, repeats};
        }
    }
    Bytes runs;
    for (std::size_t at = 0; at < blocks.size(); at += best[at].length) {
        const Choice& run = best[at];
        const ByteView stored = blocks.subspan(at, run.repeats ? 1 : run.length);
        runs.push_back(static_cast<std::uint8_t>(run.repeats ? run.length + repeat_bias : run.length - 1));
        runs.insert(runs.end(), stored.begin(), stored.end());
    }
    return runs;
}

}  // namespace pulo::assets
