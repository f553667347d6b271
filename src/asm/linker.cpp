// Every instruction that has a short and a long form starts short. Each round places the sections and lengthens those
// that turn out not to reach. None ever shrinks again, so the rounds end.
#include "asm/linker.hpp"

#include <algorithm>

#include "asm/instruction_set.hpp"
#include "asm/placement.hpp"
#include "asm/shortage.hpp"

namespace pulo::assembly {
namespace {

constexpr int longest_formula_chain = 200;

const Value& last_value(const Instruction& instruction) {
    const auto& [first, second] = instruction.operands;
    return second.kind == Operand::Kind::immediate || second.kind == Operand::Kind::memory ? second.value : first.value;
}

bool addresses_memory(const Instruction& instruction) {
    return instruction.operands[0].kind == Operand::Kind::memory ||
           instruction.operands[1].kind == Operand::Kind::memory;
}

/// Gives `instruction` another mnemonic, if the CPU has that with the same operands.
bool try_mnemonic(Cpu cpu, Instruction& instruction, Mnemonic mnemonic) {
    if (!cost_of(cpu, {mnemonic, instruction.operands})) return false;
    instruction.mnemonic = mnemonic;
    return true;
}

class Linker {
public:
    Linker(Program program, std::vector<Region> regions, Diagnostics& diagnostics)
        : linked_{std::move(program), std::move(regions)}, diagnostics_(diagnostics) {}

    Attempt<Linked> run(Span game) {
        for (const Region& region : linked_.regions) {
            for (const char* const suffix : {"_start", "_blank", "_end"}) program().global(region.name + suffix);
        }
        if (!check_and_shorten()) return tl::make_unexpected(Failure::mistake);
        do {
            lay_out();
        } while (lengthen());
        if (!placement_.homeless.empty()) {
            for (const std::string& reason : explain_shortage(program().sections, linked_.regions, placement_))
                fail(game, reason);
            return tl::make_unexpected(Failure::too_big);
        }
        check_overlaps();
        write_memory();
        if (failed_) return tl::make_unexpected(Failure::mistake);
        for (const SymbolId symbol : program().symbols.ids()) linked_.values.add(value_of(symbol).value_or(0));
        linked_.placed = std::move(placement_.placed);
        return std::move(linked_);
    }

private:
    Program& program() { return linked_.program; }

    void fail(Span span, const std::string& message) {
        diagnostics_.error(span, "{}", message);
        failed_ = true;
    }

    bool check_and_shorten() {
        Table<SymbolId, bool> labelled(program().symbols.size());
        for (Section& section : program().sections) {
            for (Instruction& instruction : section.code) {
                if (!cost_of(program().cpu, instruction)) {
                    fail(instruction.span, "this CPU has no instruction '" + to_text(instruction, program()) + "'");
                } else if (instruction.mnemonic == Mnemonic::label) {
                    const SymbolId symbol = instruction.operands[0].value.symbol;
                    if (labelled[symbol])
                        fail(instruction.span, "'" + program().symbols[symbol].name + "' is defined twice");
                    labelled[symbol] = true;
                } else if (instruction.mnemonic == Mnemonic::ld && addresses_memory(instruction)) {
                    try_mnemonic(program().cpu, instruction, Mnemonic::ldh);
                }
            }
        }
        return !failed_;
    }

    /// Calls `visit(instruction, address)` for each instruction, and gives the address after the last.
    template <class SomeSection, class Visitor>
    std::int32_t walk(SomeSection& section, std::int32_t address, Visitor visit) {
        for (auto& instruction : section.code) {
            if (instruction.mnemonic == Mnemonic::align) address = round_up(address, last_value(instruction).offset);
            const int size = cost_of(program().cpu, instruction).value_or(Cost{}).bytes;
            visit(instruction, address);
            address += size;
        }
        return address;
    }

    Measure measure(const Section& section) {
        Measure measure{.alignment = section.alignment};
        const std::int32_t start = section.address.value_or(section.page_offset.value_or(0));
        const std::int32_t end = walk(section, start, [&](const Instruction& instruction, std::int32_t) {
            const Value& value = instruction.operands[0].value;
            switch (instruction.mnemonic) {
                case Mnemonic::align: measure.alignment = std::max(measure.alignment, value.offset); break;
                case Mnemonic::label:
                case Mnemonic::ds: break;
                case Mnemonic::db:
                case Mnemonic::dw: measure.blank &= value == number(0); break;
                default: measure.blank = false;
            }
        });
        measure.size = end - start;
        measure.blank &= section.kind >= SectionKind::variables;
        return measure;
    }

    void lay_out() {
        measures_.clear();
        for (const Section& section : program().sections) measures_.push_back(measure(section));
        placement_ = place(program().sections, measures_, linked_.regions);

        labels_ = Table<SymbolId, std::optional<std::int32_t>>(program().symbols.size());
        for (std::size_t n = 0; n < program().sections.size(); ++n) {
            walk(program().sections[n], placement_.placed[n].address,
                 [&](const Instruction& item, std::int32_t address) {
                     if (item.mnemonic == Mnemonic::label) labels_[item.operands[0].value.symbol] = address;
                 });
        }
        find_extents();
    }

    void find_extents() {
        linked_.extents.clear();
        for (const Region& region : linked_.regions) linked_.extents.push_back({region.begin, region.begin});
        for (std::size_t n = 0; n < measures_.size(); ++n) {
            const Placed& placed = placement_.placed[n];
            if (!placed.region) continue;
            Extent& extent = linked_.extents[*placed.region];
            extent.end = std::max(extent.end, placed.address + placed.size);
            if (!measures_[n].blank) extent.blank = std::max(extent.blank, placed.address + placed.size);
        }
        for (std::size_t n = 0; n < linked_.regions.size(); ++n) {
            const Region& region = linked_.regions[n];
            labels_[program().global(region.name + "_start")] = region.begin;
            labels_[program().global(region.name + "_blank")] = linked_.extents[n].blank;
            labels_[program().global(region.name + "_end")] = linked_.extents[n].end;
        }
    }

    /// Nothing if it rests on a symbol that has no value, which `undefined_` then names.
    std::optional<std::int32_t> value_of(SymbolId symbol, int depth = 0) {
        const auto& formula = program().symbols[symbol].formula;
        if (labels_[symbol]) return labels_[symbol];
        if (!formula || depth > longest_formula_chain) {
            undefined_ = symbol;
            return std::nullopt;
        }
        const auto left = value_of(formula->left, depth + 1);
        const auto right = left ? value_of(formula->right, depth + 1) : std::nullopt;
        if (!left || !right) return std::nullopt;
        return labels_[symbol] = calculate(formula->operation, *left, *right);
    }

    std::optional<std::int32_t> value_of(const Value& value, int depth = 0) {
        const auto base = value.is_number() ? 0 : value_of(value.symbol, depth);
        if (!base) return std::nullopt;
        // An address plus an offset wraps, as it does in the CPU.
        const std::int32_t sum = calculate(Formula::Operator::add, *base, value.offset);
        const std::int32_t whole = !value.is_number() && *base < memory_size && sum > 0 ? low_word(sum) : sum;
        return value.half == Half::whole ? whole : value.half == Half::low ? low_byte(whole) : high_byte(whole);
    }

    bool is_too_short(const Instruction& instruction, std::int32_t address) {
        const Mnemonic mnemonic = instruction.mnemonic;
        const bool is_high = mnemonic == Mnemonic::ldh && addresses_memory(instruction);
        if (!is_high && mnemonic != Mnemonic::jump && mnemonic != Mnemonic::loop) return false;
        const std::int32_t target = value_of(last_value(instruction)).value_or(0);
        if (is_high) return target < high_page || target >= memory_size;
        const std::int32_t distance = target - (address + 2);
        return distance < -128 || distance > 127;
    }

    bool lengthen() {
        bool changed = false;
        for (std::size_t n = 0; n < program().sections.size(); ++n) {
            std::vector<Instruction>& code = program().sections[n].code;
            std::vector<std::ptrdiff_t> loops;
            walk(program().sections[n], placement_.placed[n].address, [&](Instruction& item, std::int32_t address) {
                if (!is_too_short(item, address)) return;
                changed = true;
                if (item.mnemonic == Mnemonic::loop) {
                    item.operands = {Condition::nz, item.operands[0]};
                    loops.push_back(&item - code.data());
                }
                item.mnemonic = item.mnemonic == Mnemonic::ldh ? Mnemonic::ld : Mnemonic::jp;
            });
            for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
                const auto jump = code.begin() + *loop;
                code.insert(jump, {Mnemonic::dec, {Register::b}, jump->span});
            }
        }
        return changed;
    }

    /// Sections at fixed addresses may share memory only if neither has contents.
    void check_overlaps() {
        const std::vector<Section>& sections = program().sections;
        for (std::size_t n = 0; n < sections.size(); ++n) {
            const Placed& one = placement_.placed[n];
            const bool is_loaded = one.region && linked_.regions[*one.region].loaded;
            if (one.region && !is_loaded && !measures_[n].blank) {
                fail(sections[n].span,
                     "'" + sections[n].name + "' has contents, but lies in memory that is not loaded");
            }
            if (!sections[n].address) continue;
            if (one.address + one.size > memory_size) fail(sections[n].span, "this runs past the end of memory");
            for (std::size_t other = 0; other < n; ++other) {
                const Placed& two = placement_.placed[other];
                const bool overlap = one.address < two.address + two.size && two.address < one.address + one.size;
                if (!overlap || (measures_[n].blank && measures_[other].blank)) continue;
                fail(sections[n].span, fmt::format("'{}' overlaps '{}' at 0x{:04X}", sections[n].name,
                                                   sections[other].name, std::max(one.address, two.address)));
            }
        }
    }

    void write_memory() {
        linked_.memory.assign(memory_size, 0);
        if (failed_) return;
        for (std::size_t n = 0; n < program().sections.size(); ++n) {
            walk(program().sections[n], placement_.placed[n].address,
                 [&](Instruction& instruction, std::int32_t address) { write(instruction, address); });
        }
    }

    void write(Instruction& instruction, std::int32_t address) {
        const Mnemonic mnemonic = instruction.mnemonic;
        if (mnemonic == Mnemonic::label || mnemonic == Mnemonic::ds || mnemonic == Mnemonic::align) return;
        if (mnemonic == Mnemonic::loop) instruction.mnemonic = Mnemonic::djnz;
        if (mnemonic == Mnemonic::jump && !try_mnemonic(program().cpu, instruction, Mnemonic::jr)) {
            instruction.mnemonic = Mnemonic::jp;
        }
        Bytes bytes;
        undefined_ = SymbolId::none;
        const auto resolve = [this](const Value& value) { return value_of(value).value_or(0); };
        const auto encoded = encode(program().cpu, instruction, address, resolve, bytes);
        if (undefined_ != SymbolId::none) {
            fail(instruction.span, "'" + program().symbols[undefined_].name + "' is not defined");
        } else if (!encoded) {
            fail(instruction.span, encoded.error() + " (in '" + to_text(instruction, program()) + "')");
        } else {
            std::copy(bytes.begin(), bytes.end(), linked_.memory.begin() + address);
        }
    }

    Linked linked_;
    Diagnostics& diagnostics_;
    std::vector<Measure> measures_;
    Placement placement_;
    Table<SymbolId, std::optional<std::int32_t>> labels_;
    SymbolId undefined_ = SymbolId::none;
    bool failed_ = false;
};

}  // namespace

std::optional<std::uint16_t> Linked::address_of(std::string_view global) const {
    const auto symbol = program.find_global(global);
    return symbol ? std::optional(low_word(values[*symbol])) : std::nullopt;
}

Attempt<Linked> link(Program program, std::vector<Region> regions, Span game, Diagnostics& diagnostics) {
    return Linker(std::move(program), std::move(regions), diagnostics).run(game);
}

}  // namespace pulo::assembly
