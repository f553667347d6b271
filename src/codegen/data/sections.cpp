#include "codegen/data/sections.hpp"

#include <algorithm>

#include "base/bytes.hpp"

namespace pulo::codegen {
namespace {

using assembly::Instruction;
using assembly::Mnemonic;
using assembly::Register;
using assembly::Section;
using assembly::SectionKind;
using assembly::Value;

Instruction datum(Mnemonic size, Value value) { return {size, {value}}; }

class DataWriter {
public:
    DataWriter(const ir::Module& module, const Layout& layout, assembly::Program& program)
        : module_(module), layout_(layout), program_(program) {}

    void write(const Frames& frames, int stack_bytes) {
        const SectionKind near_kind = is_z80() ? SectionKind::variables : SectionKind::high_ram;
        Section near{.name = "near variables", .kind = near_kind, .heat = assembly::Heat::hot, .within_page = true};
        near.code = {assembly::label(layout_.anchors[Layout::near].symbol)};
        program_.sections.push_back(near);
        for (const std::size_t row : layout_.anchors[Layout::near].rows) {
            Section& section = add_row(layout_.rows[row]);
            section.kind = near_kind;
            section.follows = true;
        }
        add_frames({.kind = near_kind, .follows = true}, program_.local(), frames.near_size);
        add_frames({.kind = SectionKind::variables}, layout_.anchors[Layout::far_frames].symbol, frames.far_size);

        for (const AnchorId id : layout_.anchors.ids()) {
            if (id != Layout::near) add_anchor(layout_.anchors[id]);
        }
        for (const Row& row : layout_.rows) {
            if (!row.anchor) add_row(row).address = static_cast<std::uint16_t>(row.offset);
        }
        add_initialise(stack_bytes);
    }

private:
    bool is_z80() const { return layout_.cpu == assembly::Cpu::z80; }

    void add_frames(Section section, assembly::SymbolId symbol, int size) {
        if (size == 0) return;
        section.name = "local variables";
        section.code = {assembly::label(symbol), datum(Mnemonic::ds, assembly::number(size))};
        program_.sections.push_back(std::move(section));
    }

    void add_anchor(const Anchor& anchor) {
        for (const std::size_t row : anchor.rows) {
            Section& section = add_row(layout_.rows[row]);
            section.heat = anchor.heat;
            if (row != anchor.rows[0]) {
                (anchor.is_packed ? section.follows : section.next_page) = true;
                continue;
            }
            if (anchor.page_offset) section.page_offset = low_byte(*anchor.page_offset);
            section.within_page = anchor.room > 0 && !anchor.page_offset;
        }
    }

    Value byte_of(const ir::Datum& start, bool high) {
        if (!start.base) return assembly::number(high ? start.number >> 8 : start.number & 0xFF);
        const assembly::SymbolId base = layout_.row_of({*start.base}).symbol;
        return high ? assembly::high_of(base, start.number) : assembly::low_of(base, start.number);
    }

    /// Nothing if they are all zero.
    std::vector<Value> bytes_of(const Row& row) {
        const ir::Global& global = module_.globals[row.part.global];
        std::vector<Value> bytes;
        for (const ir::Datum& start : global.initial) {
            bytes.push_back(byte_of(start, global.type == ir::Type::byte ? start.high : row.part.half == 1));
            if (row.stride == 2) bytes.push_back(byte_of(start, true));
        }
        if (global.at || std::ranges::count(bytes, assembly::number(0)) == std::ssize(bytes)) bytes.clear();
        return bytes;
    }

    Section& add_row(const Row& row) {
        const ir::Global& global = module_.globals[row.part.global];
        Section section{.name = global.name, .span = global.span, .alignment = global.alignment};
        section.kind = global.constant ? SectionKind::constants : SectionKind::variables;
        section.code = {assembly::label(row.symbol)};
        const std::vector<Value> bytes = bytes_of(row);
        if (!bytes.empty() && (global.constant || is_z80())) {
            for (const Value& byte : bytes) section.code.push_back(datum(Mnemonic::db, byte));
        } else {
            section.code.push_back(datum(Mnemonic::ds, assembly::number(row.size)));
            add_starting_values(row.symbol, bytes);
        }
        return program_.sections.emplace_back(std::move(section));
    }

    /// Adds records of a count, an address and that many bytes, which skip the longer runs of zeros.
    void add_starting_values(assembly::SymbolId symbol, const std::vector<Value>& bytes) {
        constexpr std::size_t longest = 255;
        constexpr std::size_t header = 3;
        for (std::size_t begin = 0; begin < bytes.size(); ++begin) {
            if (bytes[begin] == assembly::number(0)) continue;
            std::size_t last = begin;
            for (std::size_t at = begin; at < bytes.size() && at - begin < longest && at - last <= header; ++at) {
                if (bytes[at] != assembly::number(0)) last = at;
            }
            records_.push_back(datum(Mnemonic::db, assembly::number(static_cast<int>(last - begin + 1))));
            records_.push_back(datum(Mnemonic::dw, assembly::address_of(symbol, static_cast<int>(begin))));
            for (; begin <= last; ++begin) records_.push_back(datum(Mnemonic::db, bytes[begin]));
            --begin;
        }
    }

    /// Gives the instructions that move to it, and take the return address along.
    std::vector<Instruction> add_stack(int size) {
        const assembly::SymbolId top = program_.local("stack top");
        program_.sections.push_back({.name = "stack",
                                     .kind = SectionKind::variables,
                                     .heat = assembly::Heat::hot,
                                     .code = {datum(Mnemonic::ds, assembly::number(size)), assembly::label(top)}});
        return {{Mnemonic::pop, {Register::hl}},
                {Mnemonic::ld, {Register::sp, assembly::address_of(top)}},
                {Mnemonic::push, {Register::hl}}};
    }

    void add_initialise(int stack_bytes) {
        Section section{.name = "initialise", .heat = assembly::Heat::cold};
        section.code = {assembly::label(program_.global("initialise"))};
        if (stack_bytes > 0) std::ranges::copy(add_stack(stack_bytes), std::back_inserter(section.code));
        if (is_z80()) {
            const Value base = assembly::address_of(layout_.anchors[Layout::near].symbol, Layout::iy_offset);
            section.code.push_back({Mnemonic::ld, {Register::iy, base}});
        }
        if (const std::optional<Focus>& focus = layout_.focus) {
            const std::vector<ir::Datum>& first = module_.globals[focus->index].initial;
            const int offset = focus->centre + (first.empty() ? 0 : first[0].number);
            section.code.push_back(
                {Mnemonic::ld, {Register::ix, assembly::address_of(layout_.anchors[focus->anchor].symbol, offset)}});
        }
        if (records_.empty()) {
            section.code.push_back({Mnemonic::ret});
        } else {
            add_copier(section.code);
        }
        program_.sections.push_back(std::move(section));
    }

    void add_copier(std::vector<Instruction>& code) {
        const assembly::SymbolId records = program_.local("starting values");
        const assembly::SymbolId record = program_.local();
        const assembly::SymbolId byte = program_.local();
        const Instruction fetch{Mnemonic::ld, {Register::a, assembly::at(Register::hl_up)}};
        code.insert(code.end(), {{Mnemonic::ld, {Register::hl, assembly::address_of(records)}},
                                 assembly::label(record),
                                 fetch,
                                 {Mnemonic::or_, {Register::a}},
                                 {Mnemonic::ret, {assembly::Condition::z}},
                                 {Mnemonic::ld, {Register::b, Register::a}},
                                 fetch,
                                 {Mnemonic::ld, {Register::e, Register::a}},
                                 fetch,
                                 {Mnemonic::ld, {Register::d, Register::a}},
                                 assembly::label(byte),
                                 fetch,
                                 {Mnemonic::ld, {assembly::at(Register::de), Register::a}},
                                 {Mnemonic::inc, {Register::de}},
                                 {Mnemonic::dec, {Register::b}},
                                 {Mnemonic::jr, {assembly::Condition::nz, assembly::address_of(byte)}},
                                 {Mnemonic::jr, {assembly::address_of(record)}},
                                 assembly::label(records)});
        code.insert(code.end(), records_.begin(), records_.end());
        code.push_back(datum(Mnemonic::db, assembly::number(0)));
    }

    const ir::Module& module_;
    const Layout& layout_;
    assembly::Program& program_;
    std::vector<Instruction> records_;
};

}  // namespace

void add_data(const ir::Module& module, const Layout& layout, const Frames& frames, int stack_bytes,
              assembly::Program& program) {
    DataWriter(module, layout, program).write(frames, stack_bytes);
}

}  // namespace pulo::codegen
