#include "asm/placement.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "asm/instruction_set.hpp"

namespace pulo::assembly {
namespace {

constexpr std::int32_t page = 256;
constexpr std::int32_t room_for_padding = 128;
constexpr std::int32_t past_memory = 0x20000;

struct Member {
    std::size_t section;
    std::int32_t offset;
    std::int32_t size;
};

/// A section with those that must lie at set distances from it.
struct Unit {
    const Section* first = nullptr;
    std::vector<Member> members;
    std::int32_t size = 0;   ///< up to the end of the last member
    std::int32_t bytes = 0;  ///< without the gaps between them
    std::int32_t alignment = 1;
    bool blank = true;
    bool has_gaps = false;
    bool is_placed = false;
    bool is_sent_on = false;  ///< past the region that is being filled

    bool is_free() const {
        return alignment == 1 && !first->page_offset && !has_gaps && !(first->within_page && size > 1);
    }
    bool comes_late() const { return blank && (is_free() || (size >= page && !has_gaps)); }
};

std::vector<Unit> gather_units(const std::vector<Section>& sections, const std::vector<Measure>& measures) {
    std::vector<Unit> units;
    for (std::size_t n = 0; n < sections.size(); ++n) {
        const Section& section = sections[n];
        if (units.empty() || !(section.follows || section.next_page)) units.push_back({&section});
        Unit& unit = units.back();
        std::int32_t offset = round_up(unit.size, measures[n].alignment);
        if (section.next_page && !unit.members.empty()) offset = std::max(offset, unit.members.back().offset + page);
        unit.has_gaps |= offset > unit.size;
        unit.members.push_back({n, offset, measures[n].size});
        unit.size = offset + measures[n].size;
        unit.bytes += measures[n].size;
        unit.alignment = std::max(unit.alignment, measures[n].alignment);
        unit.blank &= measures[n].blank;
    }
    return units;
}

/// The unused stretches of one region.
class Gaps {
public:
    explicit Gaps(const Region& region) : ends_{{region.begin, region.end}} {}

    bool holds(std::int32_t begin, std::int32_t size) const {
        const auto after = ends_.upper_bound(begin);
        return after != ends_.begin() && begin + size <= std::prev(after)->second;
    }

    void remove(std::int32_t begin, std::int32_t end) {
        for (auto gap = ends_.begin(); gap != ends_.end() && gap->first < end && begin < end;) {
            const auto [from, to] = *gap;
            gap = to > begin ? ends_.erase(gap) : std::next(gap);
            if (to > begin && from < begin) ends_[from] = begin;
            if (to > end) ends_[end] = to;
        }
    }

    Room room() const {
        Room room;
        for (const auto& [begin, end] : ends_)
            room = {room.free + end - begin, std::max(room.largest_gap, end - begin)};
        return room;
    }

    /// Where each begins, to where it ends.
    const std::map<std::int32_t, std::int32_t>& all() const { return ends_; }

private:
    std::map<std::int32_t, std::int32_t> ends_;
};

bool suits(const Unit& unit, std::int32_t address, const Gaps& gaps) {
    return std::all_of(unit.members.begin(), unit.members.end(), [&](const Member& member) {
        const std::int32_t page_end = address % page + member.offset % page + member.size;
        return gaps.holds(address + member.offset, member.size) && (!unit.first->within_page || page_end <= page);
    });
}

std::optional<std::int32_t> lowest_address(const Unit& unit, const Gaps& gaps) {
    const std::int32_t step = unit.first->page_offset ? std::max(page, unit.alignment) : unit.alignment;
    const std::int32_t phase = unit.first->page_offset.value_or(0);
    for (const auto& [begin, end] : gaps.all()) {
        const std::int32_t last = end - unit.members[0].size;
        for (std::int32_t address = round_up(begin - phase, step) + phase; address <= last; address += step) {
            if (suits(unit, address, gaps)) return address;
        }
    }
    return std::nullopt;
}

class Packer {
public:
    Packer(std::vector<Unit> units, std::size_t sections, const std::vector<Region>& regions)
        : units_(std::move(units)), regions_(regions), gaps_(regions.begin(), regions.end()) {
        result_.placed.resize(sections);
    }

    /// With `by_heat`, the coldest sections make room in a region that cannot hold them all. Without it they leave in
    /// whatever order packs best.
    Placement run(bool by_heat) {
        for (Unit& unit : units_) {
            if (unit.first->address) put(unit, *unit.first->address);
        }
        for (std::size_t region = 0; region < regions_.size(); ++region) {
            if (by_heat) send_on_coldest(region);
            for (const bool late : {false, true}) {
                put_constrained(region, late);
                fill_gaps(region, late);
            }
            for (Unit& unit : units_) unit.is_sent_on = false;
            result_.rooms.push_back(gaps_[region].room());
        }
        put_homeless();
        return std::move(result_);
    }

private:
    void put(Unit& unit, std::int32_t address) {
        unit.is_placed = true;
        for (const Member& member : unit.members) {
            Placed& placed = result_.placed[member.section];
            placed = {address + member.offset, member.size};
            for (std::size_t region = 0; region < regions_.size(); ++region) {
                gaps_[region].remove(placed.address, placed.address + placed.size);
                if (placed.address >= regions_[region].begin && placed.address < regions_[region].end) {
                    placed.region = region;
                }
            }
        }
    }

    /// Of equally cold sections, constants leave first and variables last.
    void send_on_coldest(std::size_t region) {
        std::vector<Unit*> waiting;
        std::int32_t excess = room_for_padding - gaps_[region].room().free;
        for (Unit& unit : units_) {
            if (unit.is_placed || !takes(regions_[region], unit.first->kind)) continue;
            waiting.push_back(&unit);
            excess += unit.bytes;
        }
        const auto claim = [](const Unit* unit) {
            return std::tuple(unit->first->heat, unit->blank, unit->first->kind != SectionKind::constants,
                              -unit->bytes);
        };
        std::stable_sort(waiting.begin(), waiting.end(),
                         [&](const Unit* a, const Unit* b) { return claim(a) < claim(b); });
        for (std::size_t later = region + 1; later < regions_.size(); ++later) {
            if (!regions_[later].loaded) continue;
            std::int32_t room = gaps_[later].room().free;
            for (Unit* const unit : waiting) {
                if (excess <= 0 || unit->is_sent_on || unit->bytes > room || !takes(regions_[later], unit->first->kind))
                    continue;
                unit->is_sent_on = true;
                excess -= unit->bytes;
                room -= unit->bytes;
            }
        }
    }

    /// The hottest first, and then the largest.
    std::vector<Unit*> candidates(std::size_t region, bool late, bool free) {
        std::vector<Unit*> found;
        for (Unit& unit : units_) {
            if (unit.is_placed || unit.is_sent_on || !takes(regions_[region], unit.first->kind)) continue;
            if (!unit.blank && !regions_[region].loaded) continue;
            if ((unit.comes_late() && regions_[region].loaded) == late && unit.is_free() == free)
                found.push_back(&unit);
        }
        std::stable_sort(found.begin(), found.end(), [](const Unit* left, const Unit* right) {
            return std::pair(left->first->heat, left->size) > std::pair(right->first->heat, right->size);
        });
        return found;
    }

    void put_constrained(std::size_t region, bool late) {
        std::vector<Unit*> units = candidates(region, late, false);
        const auto strictness = [](const Unit* unit) { return unit->first->page_offset ? page : unit->alignment; };
        std::stable_sort(units.begin(), units.end(), [&](const Unit* left, const Unit* right) {
            return std::pair(strictness(left), left->size) > std::pair(strictness(right), right->size);
        });
        for (Unit* const unit : units) {
            if (const auto address = lowest_address(*unit, gaps_[region])) put(*unit, *address);
        }
    }

    void fill_gaps(std::size_t region, bool late) {
        const std::vector<Unit*> units = candidates(region, late, true);
        for (const auto& [begin, end] : std::map(gaps_[region].all())) {
            std::int32_t address = begin;
            std::vector<Unit*> chosen;
            std::int32_t room = end - address;
            for (Unit* const unit : units) {
                if (unit->is_placed || unit->size > room) continue;
                chosen.push_back(unit);
                room -= unit->size;
            }
            std::sort(chosen.begin(), chosen.end());
            for (Unit* const unit : chosen) put(*unit, std::exchange(address, address + unit->size));
        }
    }

    void put_homeless() {
        std::int32_t address = past_memory;
        for (Unit& unit : units_) {
            if (unit.is_placed) continue;
            put(unit, std::exchange(address, address + unit.size));
            for (const Member& member : unit.members) result_.homeless.push_back(member.section);
        }
    }

    std::vector<Unit> units_;
    const std::vector<Region>& regions_;
    std::vector<Gaps> gaps_;
    Placement result_;
};

}  // namespace

bool takes(const Region& region, SectionKind kind) {
    return std::find(region.kinds.begin(), region.kinds.end(), kind) != region.kinds.end();
}

Placement place(const std::vector<Section>& sections, const std::vector<Measure>& measures,
                const std::vector<Region>& regions) {
    const std::vector<Unit> units = gather_units(sections, measures);
    Placement placement = Packer(units, sections.size(), regions).run(true);
    return placement.homeless.empty() ? placement : Packer(units, sections.size(), regions).run(false);
}

}  // namespace pulo::assembly
