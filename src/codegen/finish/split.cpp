// Bands and aligned tables leave gaps of less than a page, which only small sections can fill. So this cuts long
// functions into pieces, where the fewest short jumps cross, until there are enough small ones.

#include <algorithm>
#include <map>

#include "asm/instruction_set.hpp"
#include "codegen/finish/shrink.hpp"

namespace pulo::codegen {
namespace {

using assembly::Instruction;

constexpr int longest_piece = 220;
constexpr int shortest_piece = 60;

std::vector<int> offsets_in(const Listing& listing, assembly::Cpu cpu) {
    std::vector<int> offsets{0};
    for (const Instruction& instruction : listing.code) {
        const int far_jump = instruction.mnemonic == Mnemonic::jump ? 1 : 0;
        offsets.push_back(offsets.back() + (instruction.mnemonic == Mnemonic::label
                                                ? 0
                                                : assembly::cost_of(cpu, instruction).value().bytes + far_jump));
    }
    return offsets;
}

/// What it would cost, in bytes, to cut before each instruction.
std::vector<float> costs_of_cuts(const Listing& listing, const std::vector<int>& offsets) {
    constexpr int short_reach = 128;
    const std::vector<Instruction>& code = listing.code;
    std::map<assembly::SymbolId, std::size_t> labels;
    std::vector<float> costs(code.size());
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (code[at].mnemonic == Mnemonic::label) labels[code[at].operands[0].value.symbol] = at;
        if (at > 0 && falls_through(code[at - 1])) costs[at] = 3 + 10 * listing.weights[at];
    }
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (code[at].mnemonic != Mnemonic::jump && code[at].mnemonic != Mnemonic::loop) continue;
        const auto target = labels.find(code[at].operands[is_conditional(code[at]) ? 1 : 0].value.symbol);
        if (target == labels.end() || std::abs(offsets[at] - offsets[target->second]) > short_reach) continue;
        const float longer = code[at].mnemonic == Mnemonic::loop ? 2 : 1;
        for (std::size_t cut = std::min(at, target->second) + 1; cut <= std::max(at, target->second); ++cut)
            costs[cut] += longer;
    }
    return costs;
}

Listing part_of(const Listing& listing, std::size_t begin, std::size_t end) {
    const auto from = static_cast<std::ptrdiff_t>(begin);
    const auto to = static_cast<std::ptrdiff_t>(end);
    return {listing.function,
            {listing.code.begin() + from, listing.code.begin() + to},
            {listing.weights.begin() + from, listing.weights.begin() + to}};
}

/// Cuts pieces off the front until they come to `wanted` bytes, and leaves the rest.
std::vector<Listing> cut_up(const Listing& listing, int& wanted, assembly::Program& program) {
    const std::vector<int> offsets = offsets_in(listing, program.cpu);
    const std::vector<float> costs = costs_of_cuts(listing, offsets);
    std::vector<Listing> pieces;
    std::size_t begin = 0;
    while (wanted > 0 && offsets.back() - offsets[begin] > longest_piece) {
        std::size_t best = 0;
        const auto price = [&](std::size_t cut) {
            return (costs[cut] + 0.5F) / static_cast<float>(offsets[cut] - offsets[begin]);
        };
        for (std::size_t cut = begin + 1; offsets[cut] - offsets[begin] <= longest_piece; ++cut) {
            if (offsets[cut] - offsets[begin] >= shortest_piece && (best == 0 || price(cut) < price(best))) best = cut;
        }
        pieces.push_back(part_of(listing, begin, best));
        wanted -= offsets[best] - offsets[begin];
        begin = best;
    }
    pieces.push_back(part_of(listing, begin, listing.code.size()));
    for (std::size_t at = 1; at < pieces.size(); ++at) {
        const assembly::SymbolId start = program.local(program.symbols[listing.code[0].operands[0].value.symbol].name);
        program.symbols[start].exported = true;
        pieces[at].code.insert(pieces[at].code.begin(), assembly::label(start));
        std::vector<Instruction>& before = pieces[at - 1].code;
        if (falls_through(before.back()))
            before.push_back({Mnemonic::jump, {assembly::address_of(start)}, before.back().span});
    }
    return pieces;
}

}  // namespace

void split_for_gaps(std::vector<Listing>& listings, int gap_bytes, bool is_short_of_room, assembly::Program& program) {
    int total = 0;
    int in_small_ones = 0;
    std::vector<std::pair<int, std::size_t>> long_ones;
    for (std::size_t at = 0; at < listings.size(); ++at) {
        const int size = offsets_in(listings[at], program.cpu).back();
        total += size;
        if (size <= longest_piece) in_small_ones += size;
        if (size > 2 * longest_piece) long_ones.emplace_back(-size, at);
    }
    const int with_choice = gap_bytes + gap_bytes / 8;  // of sizes
    int wanted = std::max(with_choice, is_short_of_room ? total / 3 : 0) - in_small_ones;
    std::ranges::sort(long_ones);
    for (const auto& [size, at] : long_ones) {
        std::vector<Listing> pieces = cut_up(listings[at], wanted, program);
        listings[at] = std::move(pieces[0]);
        std::move(pieces.begin() + 1, pieces.end(), std::back_inserter(listings));
    }
}

}  // namespace pulo::codegen
