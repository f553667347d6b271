#include "asm/shortage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "asm/instruction_set.hpp"
#include "asm/usage.hpp"

namespace pulo::assembly {
namespace {

/// One memory, as the sections that found no room in it see it.
struct Shortage {
    Usage usage;
    std::vector<std::size_t> homeless;
};

std::string explain(const std::string& memory, const Shortage& shortage, const std::vector<Section>& sections,
                    const std::vector<Region>& regions, const Placement& placement) {
    const auto size_of = [&](std::size_t section) { return placement.placed[section].size; };
    const std::size_t largest = std::ranges::max(shortage.homeless, {}, size_of);
    std::int32_t over = 0;
    for (const std::size_t section : shortage.homeless) over += size_of(section);
    std::int32_t largest_gap = 0;
    std::int32_t largest_region = 0;
    for (std::size_t at = 0; at < regions.size(); ++at) {
        const auto suits = [&](std::size_t section) { return takes(regions[at], sections[section].kind); };
        if (std::ranges::any_of(shortage.homeless, suits)) over -= placement.rooms[at].free;
        if (!suits(largest)) continue;
        largest_gap = std::max(largest_gap, placement.rooms[at].largest_gap);
        largest_region = std::max(largest_region, regions[at].end - regions[at].begin);
    }

    const std::string advice = "shorten or leave out some of its largest parts: " + shortage.usage.largest();
    if (over > 0)
        return fmt::format("the game is about {} bytes too big for the {}; {}", with_commas(over), memory, advice);
    const std::string piece = fmt::format("the game is too big for the {}: '{}' needs {} bytes in one piece", memory,
                                          sections[largest].name, with_commas(size_of(largest)));
    if (size_of(largest) > largest_region)
        return fmt::format("{}, and a piece can have {}; make it smaller, or split it", piece,
                           with_commas(largest_region));
    if (size_of(largest) > largest_gap)
        return fmt::format("{}, and the largest that is left has {}; {}", piece, with_commas(largest_gap), advice);
    return fmt::format("{}, at a place in a page that is not free; {}", piece, advice);
}

}  // namespace

Sizes sizes_of(const Program& program) {
    Sizes sizes{};
    for (const Section& section : program.sections) {
        if (section.address) continue;
        for (const Instruction& instruction : section.code)
            sizes[index(section.kind)] += cost_of(program.cpu, instruction).value_or(Cost{}).bytes;
    }
    return sizes;
}

/// Each set of kinds must fit in the regions that take any of them.
bool could_hold(const std::vector<Region>& regions, const Sizes& sizes) {
    for (unsigned kinds = 1; kinds < 1U << sizes.size(); ++kinds) {
        const auto is_in_set = [&](SectionKind kind) { return (kinds >> index(kind) & 1U) != 0; };
        std::int64_t room = 0;
        for (const Region& region : regions)
            room += std::ranges::any_of(region.kinds, is_in_set) ? region.end - region.begin : 0;
        for (const SectionKind kind : IdRange<SectionKind>(sizes.size()))
            room -= is_in_set(kind) ? sizes[index(kind)] : 0;
        if (room < 0) return false;
    }
    return true;
}

std::vector<std::string> explain_shortage(const std::vector<Section>& sections, const std::vector<Region>& regions,
                                          const Placement& placement) {
    std::map<std::string, Shortage> shortages;
    for (const std::size_t at : placement.homeless) {
        const auto home =
            std::ranges::find_if(regions, [&](const Region& region) { return takes(region, sections[at].kind); });
        assert(home != regions.end() && "a target has a region for each kind of section");
        shortages[home->memory].usage.add(sections[at], placement.placed[at].size);
        shortages[home->memory].homeless.push_back(at);
    }
    for (std::size_t at = 0; at < sections.size(); ++at) {
        const Placed& placed = placement.placed[at];
        const auto found = placed.region ? shortages.find(regions[*placed.region].memory) : shortages.end();
        if (found != shortages.end()) found->second.usage.add(sections[at], placed.size);
    }
    std::vector<std::string> messages;
    messages.reserve(shortages.size());
    for (const auto& [memory, shortage] : shortages)
        messages.push_back(explain(memory, shortage, sections, regions, placement));
    return messages;
}

}  // namespace pulo::assembly
