// Follows the instructions, since outlining and tail calls change who calls whom. Assumes that each is always reached
// with as much pushed, and that every cycle of calls has a function with a `depth`.
//
// Entries into such functions cut the stack into stretches. Each stretch but the first and the last belongs to a call
// that was let in, so a function has at most `depth` of them.

#include "codegen/finish/stack.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "codegen/finish/shrink.hpp"

namespace pulo::codegen {
namespace {

using assembly::Instruction;
using assembly::SymbolId;

constexpr int word_bytes = 2;

/// The most that code puts on the stack, until it returns or enters a function with a depth.
struct Stretch {
    int peak = 0;
    std::optional<int> at_entry;  ///< into such a function
};

class StackGauge {
public:
    StackGauge(const std::vector<Listing>& listings, const Surroundings& surroundings, const Places& places)
        : around_(surroundings), places_(places) {
        for (const Listing& listing : listings) find_labels(listing.code);
        for (const assembly::Section& section : places.program.sections) {
            if (section.kind == assembly::SectionKind::constants) find_labels(section.code);  // the jump tables
        }
        for (const ir::FunctionId id : around_.calls.bottom_up)
            depths_[places.functions[id]] =
                around_.calls.recursive.contains(id) ? around_.module.functions[id].depth : 0;
    }

    int run() {
        int first = 0;
        int between = 0;
        int last = 0;
        for (const ir::FunctionId id : around_.calls.bottom_up) {
            const SymbolId function = places_.functions[id];
            const Stretch stretch = stretch_from(function);
            int& end = depths_[function] > 0 ? last : first;
            end = std::max(end, stretch.peak);
            between = std::min(between + depths_[function] * stretch.at_entry.value_or(0), most_bytes);
        }
        return first + between + last;
    }

private:
    static constexpr int most_bytes = 1 << 20;  ///< far more than fits, and far from overflowing

    void find_labels(std::span<const Instruction> code) {
        for (std::size_t at = 0; at < code.size(); ++at) {
            if (code[at].mnemonic == Mnemonic::label) code_after_[code[at].operands[0].value.symbol] = code.subspan(at);
        }
    }

    void enter(SymbolId callee, int height, Stretch& stretch) {
        const auto depth = depths_.find(callee);
        const Stretch inner = depth != depths_.end() && depth->second > 0 ? Stretch{0, 0} : stretch_from(callee);
        stretch.peak = std::max(stretch.peak, height + inner.peak);
        if (inner.at_entry) stretch.at_entry = std::max(stretch.at_entry.value_or(0), height + *inner.at_entry);
    }

    Stretch stretch_from(SymbolId start) {
        if (const auto [known, is_new] = stretches_.try_emplace(start); !is_new) return known->second;
        Stretch stretch;
        std::set<SymbolId> seen;
        std::vector<std::pair<SymbolId, int>> waiting{{start, 0}};
        while (!waiting.empty()) {
            auto [label, height] = waiting.back();
            waiting.pop_back();
            for (const Instruction& instruction : code_after_[label]) {
                const Mnemonic mnemonic = instruction.mnemonic;
                const auto& [one, other] = instruction.operands;
                const SymbolId target = other.value.is_number() ? one.value.symbol : other.value.symbol;
                height += mnemonic == Mnemonic::push ? word_bytes : mnemonic == Mnemonic::pop ? -word_bytes : 0;
                stretch.peak = std::max(stretch.peak, height);
                if (mnemonic == Mnemonic::label) {
                    if (!seen.insert(target).second) break;
                } else if (mnemonic == Mnemonic::call || depths_.contains(target)) {
                    enter(target, height + (mnemonic == Mnemonic::call ? word_bytes : 0), stretch);
                } else if (code_after_.contains(target)) {
                    waiting.emplace_back(target, height);
                }
                if (!falls_through(instruction)) break;
            }
        }
        return stretches_[start] = stretch;
    }

    const Surroundings& around_;
    const Places& places_;
    std::map<SymbolId, std::span<const Instruction>> code_after_;
    std::map<SymbolId, int> depths_;  ///< of every function
    std::map<SymbolId, Stretch> stretches_;
};

}  // namespace

int measure_stack(const std::vector<Listing>& listings, const Surroundings& surroundings, const Places& places) {
    return StackGauge(listings, surroundings, places).run();
}

}  // namespace pulo::codegen
