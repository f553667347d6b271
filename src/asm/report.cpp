#include "asm/report.hpp"

#include <algorithm>
#include <numeric>

#include "asm/instruction_set.hpp"
#include "asm/usage.hpp"
#include "base/text.hpp"

namespace pulo::assembly {
namespace {

constexpr std::int32_t data_bytes_in_a_row = 16;

class Lister {
public:
    Lister(const Linked& linked, const Sources& sources) : linked_(linked), sources_(sources) {}

    void add(const Section& section, const Placed& placed) {
        text += fmt::format("\n; {} ({}), {} bytes\n", section.name, section.part, placed.size);
        address_ = placed.address;
        row_start_ = address_;
        for (const Instruction& instruction : section.code) add(instruction);
        end_row();
    }

    std::string text;

private:
    void add(const Instruction& instruction) {
        const Cost cost = cost_of(linked_.program.cpu, instruction).value_or(Cost{});
        const Value& value = instruction.operands[0].value;
        if ((instruction.mnemonic == Mnemonic::db || instruction.mnemonic == Mnemonic::dw) && value.is_number()) {
            address_ += cost.bytes;
            if (address_ - row_start_ >= data_bytes_in_a_row) end_row();
            return;
        }
        end_row();
        add_source_line(instruction.span);
        const std::string spelling = to_text(instruction, linked_.program);
        if (instruction.mnemonic == Mnemonic::label) {
            text += spelling + "\n";
        } else {
            const std::string bytes = instruction.mnemonic == Mnemonic::ds ? "" : hex(address_, address_ + cost.bytes);
            std::string cycles = cost.cycles == 0 ? "" : std::to_string(cost.cycles);
            if (cost.cycles_taken != cost.cycles) cycles += fmt::format("/{}", cost.cycles_taken);
            text += fmt::format("{:04X} {:<12} {:>5}  {}\n", address_, bytes, cycles, spelling);
        }
        address_ = instruction.mnemonic == Mnemonic::align ? round_up(address_, value.offset) : address_ + cost.bytes;
        row_start_ = address_;
    }

    void add_source_line(Span span) {
        if (span.file == FileId::none) return;
        const Location location = sources_.locate(span);
        if (location.line == last_.line && location.file == last_.file) return;
        last_ = location;
        const std::string line = printable(location.line_text);
        const std::size_t indent = std::min(line.find_first_not_of(' '), line.size());
        text += fmt::format("{:25}; {}:{}: {}\n", "", location.file, location.line, line.substr(indent));
    }

    void end_row() {
        if (row_start_ < address_) text += fmt::format("{:04X} {}\n", row_start_, hex(row_start_, address_));
        row_start_ = address_;
    }

    std::string hex(std::int32_t begin, std::int32_t end) const {
        std::string digits;
        for (auto at = linked_.memory.begin() + begin; at < linked_.memory.begin() + end; ++at) {
            digits += fmt::format(" {:02X}", *at);
        }
        return digits;
    }

    const Linked& linked_;
    const Sources& sources_;
    std::int32_t address_ = 0;
    std::int32_t row_start_ = 0;  ///< of the plain data that is not listed yet
    Location last_;
};

std::string report_memory(const Linked& linked, const std::string& memory) {
    Usage usage;
    for (std::size_t n = 0; n < linked.placed.size(); ++n) {
        const Placed& placed = linked.placed[n];
        if (!placed.region || linked.regions[*placed.region].memory != memory) continue;
        usage.add(linked.program.sections[n], placed.size);
    }
    std::int32_t capacity = 0;
    for (const Region& region : linked.regions) {
        if (region.memory == memory) capacity += region.end - region.begin;
    }
    return fmt::format("{}: {} bytes used, {} free\n{}", memory, with_commas(usage.total()),
                       with_commas(std::max(capacity - usage.total(), 0)), usage.table());
}

}  // namespace

std::string symbol_file(const Linked& linked) {
    std::vector<std::pair<std::uint16_t, std::string_view>> entries;
    for (const SymbolId id : linked.program.symbols.ids()) {
        const Symbol& symbol = linked.program.symbols[id];
        if (symbol.exported) entries.emplace_back(low_word(linked.values[id]), symbol.name);
    }
    std::sort(entries.begin(), entries.end());
    std::string text;
    for (const auto& [address, name] : entries) text += fmt::format("00:{:04X} {}\n", address, name);
    return text;
}

std::string listing(const Linked& linked, const Sources& sources) {
    std::vector<std::size_t> order(linked.placed.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::size_t left, std::size_t right) {
        return linked.placed[left].address < linked.placed[right].address;
    });
    Lister lister(linked, sources);
    lister.text = "; address, bytes, cycles (not taken/taken), instruction\n";
    for (const std::size_t n : order) lister.add(linked.program.sections[n], linked.placed[n]);
    return lister.text;
}

std::string size_report(const Linked& linked) {
    std::string text;
    std::vector<std::string> reported;
    for (const Region& region : linked.regions) {
        if (std::find(reported.begin(), reported.end(), region.memory) != reported.end()) continue;
        reported.push_back(region.memory);
        text += report_memory(linked, region.memory);
    }
    return text;
}

}  // namespace pulo::assembly
