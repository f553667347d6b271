// Finds the runs that recur by sorting the places into ever smaller groups, one instruction at a time. It then takes
// them greedily, best first, and goes round again, since the new calls and subroutines can recur too.

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>

#include "asm/instruction_set.hpp"
#include "codegen/finish/shrink.hpp"

namespace pulo::codegen {
namespace {

using assembly::Instruction;
using assembly::Operand;
using assembly::SymbolId;

constexpr std::size_t longest_run = 48;
constexpr int call_bytes = 3;

enum class Role : std::uint8_t {
    plain,
    tail_only,  // it minds what is on the stack, or may not come back
    ends,       // nothing falls through it
    barrier,
};

Role role_of(const Instruction& instruction) {
    switch (instruction.mnemonic) {
        case Mnemonic::label: return Role::barrier;
        case Mnemonic::push:
        case Mnemonic::pop:
        case Mnemonic::loop: return Role::tail_only;
        case Mnemonic::ret:
        case Mnemonic::jp:
        case Mnemonic::jump: return is_conditional(instruction) ? Role::tail_only : Role::ends;
        default: return Role::plain;
    }
}

auto key_of(const Instruction& instruction) {
    const auto flat = [](const Operand& one) {
        return std::tuple(one.kind, one.reg, one.condition, one.value.symbol, one.value.offset, one.value.half);
    };
    return std::tuple(instruction.mnemonic, flat(instruction.operands[0]), flat(instruction.operands[1]));
}

class Outliner {
public:
    Outliner(std::vector<Listing>& listings, assembly::Program& program)
        : listings_(listings), program_(program), is_z80_(program.cpu == assembly::Cpu::z80) {}

    /// True if it found anything.
    bool run() {
        read();
        Run everything;
        everything.starts.resize(items_.size());
        std::iota(everything.starts.begin(), everything.starts.end(), 0);
        extend(everything, false);

        bool found = false;
        while (!queue_.empty()) {
            Run& run = runs_[queue_.top().second];
            const auto [promised, number] = queue_.top();
            queue_.pop();
            const float gain = trim(run);
            if (gain >= promised) {
                take(run);
                found = true;
            } else if (gain > 0) {
                queue_.emplace(gain, number);
            }
        }
        write();
        return found;
    }

private:
    struct Item {
        Instruction instruction;
        std::size_t listing = 0;
        float weight = 0;
        std::size_t token = 0;  ///< equal for equal instructions
        int bytes = 0;
        Role role = Role::plain;
        bool is_taken = false;
        bool is_gone = false;
        std::vector<SymbolId> labels;  ///< new ones, to go before it
    };

    struct Run {
        std::vector<std::size_t> starts;
        std::size_t length = 0;
        int bytes = 0;
    };

    void read() {
        std::map<decltype(key_of({})), std::size_t> tokens;
        for (std::size_t number = 0; number < listings_.size(); ++number) {
            const Listing& listing = listings_[number];
            for (std::size_t at = 0; at < listing.code.size(); ++at) {
                const Instruction& instruction = listing.code[at];
                const Role role = role_of(instruction);
                const std::size_t token = tokens.emplace(key_of(instruction), tokens.size()).first->second;
                items_.push_back({instruction, number, listing.weights[at], token,
                                  role == Role::barrier ? 0 : bytes_of(instruction), role});
            }
        }
    }

    /// On the SM83, most direct accesses are to high RAM, and will become `ldh`.
    int bytes_of(const Instruction& instruction) const {
        const auto is_direct = [](const Operand& operand) { return operand.kind == Operand::Kind::memory; };
        const bool shrinks = !is_z80_ && std::ranges::any_of(instruction.operands, is_direct);
        return assembly::cost_of(program_.cpu, instruction).value().bytes - (shrinks ? 1 : 0);
    }

    /// Offers each longer run that still recurs.
    void extend(const Run& run, bool must_end) {
        std::map<std::size_t, std::vector<std::size_t>> groups;
        for (const std::size_t start : run.starts) {
            const std::size_t next = start + run.length;
            if (next < items_.size() && items_[next].role != Role::barrier) groups[items_[next].token].push_back(start);
        }
        for (auto& [token, starts] : groups) {
            if (starts.size() < 2) continue;
            const Item& last = items_[starts[0] + run.length];
            const Run longer{std::move(starts), run.length + 1, run.bytes + last.bytes};
            const bool is_tail = must_end || last.role == Role::tail_only;
            if (Run offered = longer; last.role == Role::ends || !is_tail) {
                if (const float gain = trim(offered); gain > 0) {
                    queue_.emplace(gain, runs_.size());
                    runs_.push_back(longer);
                }
            }
            if (last.role != Role::ends && longer.length < longest_run) extend(longer, is_tail);
        }
    }

    const Item& last_of(const Run& run) const { return items_[run.starts[0] + run.length - 1]; }

    /// Whether the run at `start` is all of its listing, whose label can then simply move.
    bool is_whole(std::size_t start, std::size_t length) const {
        const std::size_t listing = items_[start].listing;
        const bool is_first = start == 1 || items_[start - 2].listing != listing;
        return is_first && (start + length == items_.size() || items_[start + length].listing != listing);
    }

    float saving_at(const Run& run, std::size_t start) const {
        const Item& last = items_[start + run.length - 1];
        const float jump = is_z80_ ? 10 : 16;
        const float call = is_z80_ ? 17 : 24;
        if (last.role == Role::ends && is_whole(start, run.length)) return static_cast<float>(run.bytes);
        const bool ends_in_call =
            last.instruction.mnemonic == Mnemonic::call && last.instruction.operands[1].kind == Operand::Kind::none;
        const float cycles = last.role == Role::ends || ends_in_call ? jump : call + jump;
        return static_cast<float>(run.bytes - call_bytes) - cycles * items_[start].weight;
    }

    /// Keeps the places that are free, apart and worth it, and gives the gain. Of a tail, the first stays as it is.
    float trim(Run& run) const {
        if (run.starts.empty()) return 0;
        const bool is_tail = last_of(run).role == Role::ends;
        std::size_t free_from = 0;
        std::erase_if(run.starts, [&](std::size_t start) {
            const auto items = std::span(items_).subspan(start, run.length);
            if (start < free_from || std::ranges::any_of(items, &Item::is_taken)) return true;
            if (!is_tail && saving_at(run, start) <= 0) return true;
            free_from = start + run.length;
            return false;
        });
        if (run.starts.size() < 2) return 0;
        float gain =
            is_tail ? 0
                    : -static_cast<float>(run.bytes + (last_of(run).instruction.mnemonic == Mnemonic::call ? 0 : 1));
        const std::size_t kept = is_tail ? dearest(run) : SIZE_MAX;
        for (const std::size_t start : run.starts) gain += start == kept ? 0 : std::max(0.0F, saving_at(run, start));
        return gain;
    }

    std::size_t dearest(const Run& run) const {
        return std::ranges::min(run.starts, {}, [&](std::size_t start) { return saving_at(run, start); });
    }

    void take(const Run& run) {
        const bool is_tail = last_of(run).role == Role::ends;
        const std::size_t model = dearest(run);
        const SymbolId symbol = program_.symbols.add({is_tail ? "" : "shared", !is_tail});
        if (is_tail) {
            items_[model].labels.push_back(symbol);
        } else {
            add_subroutine(run, symbol);
        }
        for (const std::size_t start : run.starts) {
            const bool stays = is_tail && (start == model || saving_at(run, start) <= 0);
            for (Item& item : std::span(items_).subspan(start, run.length)) {
                item.is_taken = true;
                item.is_gone = !stays;
            }
            if (stays) continue;
            if (is_tail && is_whole(start, run.length)) {
                items_[start - 1].is_gone = true;
                items_[model].labels.push_back(items_[start - 1].instruction.operands[0].value.symbol);
                continue;
            }
            Item& first = items_[start];
            first.instruction = {
                is_tail ? Mnemonic::jump : Mnemonic::call, {assembly::address_of(symbol)}, first.instruction.span};
            first.is_gone = false;
        }
    }

    void add_subroutine(const Run& run, SymbolId symbol) {
        Listing made{listings_[items_[run.starts[0]].listing].function, {assembly::label(symbol)}};
        for (const Item& item : std::span(items_).subspan(run.starts[0], run.length))
            made.code.push_back(item.instruction);
        made.code.push_back({Mnemonic::ret, {}, made.code.back().span});
        float weight = 0;
        for (const std::size_t start : run.starts) weight += items_[start].weight;
        made.weights.assign(made.code.size(), weight);
        added_.push_back(std::move(made));
    }

    void write() {
        for (Listing& listing : listings_) listing = {listing.function};
        for (const Item& item : items_) {
            Listing& listing = listings_[item.listing];
            for (const SymbolId symbol : item.labels) listing.code.push_back(assembly::label(symbol));
            if (!item.is_gone) listing.code.push_back(item.instruction);
            listing.weights.resize(listing.code.size(), item.weight);
        }
        listings_.insert(listings_.end(), added_.begin(), added_.end());
    }

    std::vector<Listing>& listings_;
    assembly::Program& program_;
    bool is_z80_;
    std::vector<Item> items_;
    std::vector<Run> runs_;
    std::priority_queue<std::pair<float, std::size_t>> queue_;
    std::vector<Listing> added_;
};

}  // namespace

void outline(std::vector<Listing>& listings, assembly::Program& program) {
    constexpr int most_rounds = 4;
    for (int round = 0; round < most_rounds && Outliner(listings, program).run(); ++round)
        shorten_jumps(listings, program);
}

}  // namespace pulo::codegen
