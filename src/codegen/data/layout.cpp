#include "codegen/data/layout.hpp"

namespace pulo::codegen {
namespace {

/// Offsets wrap at 65,536, and the largest stand for places before the anchor.
std::int32_t signed_offset(int offset) { return offset >= 0xC000 ? offset - 0x10000 : offset; }

}  // namespace

const Row& Layout::row_of(Part part) const {
    const std::size_t first = first_row[part.global];
    return rows[rows[first].is_plane ? first + part.half : first];
}

Word Layout::address(const Row& row, int offset) const {
    offset = (offset + row.offset) & 0xFFFF;
    if (!row.anchor) return Word::of(offset);
    const Anchor& anchor = anchors[*row.anchor];
    if (anchor.page_offset)
        return {Byte::of(*anchor.page_offset + offset),
                Byte::high_of(*row.anchor, (*anchor.page_offset + offset) & ~0xFF)};
    return {Byte::low_of(*row.anchor, offset),
            Byte::high_of(*row.anchor, (offset & 0xFF) < anchor.room ? offset & ~0xFF : offset)};
}

Word Layout::any_address(const Row& row, int offset) const {
    if (offset < row.size || !row.anchor || anchors[*row.anchor].page_offset) return address(row, offset);
    return {Byte::low_of(*row.anchor, row.offset + offset), Byte::high_of(*row.anchor, row.offset + offset)};
}

Word Layout::slot_address(bool is_near, int slot) const {
    return is_near ? address({.anchor = near}, near_size + slot) : address({.anchor = far_frames}, slot);
}

bool Layout::is_near(Word address) const {
    if (address.high.is_number()) return cpu == assembly::Cpu::sm83 && address.high.is(0xFF);
    return address.high == Byte::high_of(near, 0) && address.low.kind() == Byte::Kind::low &&
           address.low.anchor() == near && address.low.offset() < near_size;
}

bool Layout::are_neighbours(Word low, Word high) {
    if (!low.is_constant() || !high.is_constant() || low.low.plus(1) != high.low) return false;
    if (low.high == high.high) return !high.low.is(0);
    return low.high.kind() == Byte::Kind::high && high.high == Byte::high_of(low.high.anchor(), low.high.offset() + 1);
}

assembly::Value Layout::value_of(Byte constant) const {
    if (constant.is_number()) return assembly::number(constant.number());
    const assembly::Half half = constant.kind() == Byte::Kind::low ? assembly::Half::low : assembly::Half::high;
    return {anchors[constant.anchor()].symbol, signed_offset(constant.offset()), half};
}

assembly::Value Layout::value_of(Word constant, assembly::Program& program) const {
    if (constant.is_number()) return assembly::number(constant.number());
    if (constant.high.kind() == Byte::Kind::high && constant.low.kind() != Byte::Kind::high) {
        const int start = anchors[constant.high.anchor()].page_offset.value_or(0);
        const int offset = ((constant.high.offset() & ~0xFF) + constant.low.offset() - start) & 0xFFFF;
        if (address({.anchor = constant.high.anchor()}, offset) == constant) {
            return assembly::address_of(anchors[constant.high.anchor()].symbol, signed_offset(offset));
        }
    }
    const auto calculate = [&](assembly::Formula formula) {
        return assembly::address_of(program.symbols.add({.formula = formula}));
    };
    using Operator = assembly::Formula::Operator;
    const assembly::Value page = calculate({Operator::shift_left, value_of(constant.high), assembly::number(8)});
    return calculate({Operator::add, page, value_of(constant.low)});
}

void add_symbols(Layout& layout, const ir::Module& module, assembly::Program& program) {
    for (Row& row : layout.rows) {
        const ir::Global& global = module.globals[row.part.global];
        row.symbol = program.symbols.add({global.name + (row.part.half == 1 ? ".high" : ""), global.observed});
    }
    for (const AnchorId id : layout.anchors.ids()) {
        Anchor& anchor = layout.anchors[id];
        const bool is_area = id == Layout::near || id == Layout::far_frames;
        anchor.symbol =
            is_area ? program.local(id == Layout::near ? "near" : "locals") : layout.rows[anchor.rows[0]].symbol;
    }
}

}  // namespace pulo::codegen
