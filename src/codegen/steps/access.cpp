#include "codegen/steps/access.hpp"

#include "codegen/steps/focus.hpp"
#include "ir/ops.hpp"

namespace pulo::codegen {

Accesses::Accesses(const ir::Function& function, const ir::Dominators& dominators, const Surroundings& surroundings,
                   Routine& routine, Builder& build, Values& values)
    : function_(function),
      module_(surroundings.module),
      layout_(surroundings.layout),
      routine_(routine),
      build_(build),
      values_(values) {
    if (!layout_.focus) return;
    routine_.focus = layout_.focus->index;
    focused_ = find_focused(function, dominators, layout_.focus->index, surroundings.effects);
}

Byte Accesses::add_cell(const Cell& cell) {
    routine_.cells.push_back(cell);
    return Byte::cell(routine_.cells.size() - 1);
}

Word Accesses::raw_cell(Word address) {
    return widened(add_cell({.address = address, .exposed = true, .fleeting = true}));
}

Word Accesses::element_address(const Row& row, std::optional<ir::ValueId> subscript) {
    const Word start = layout_.address(row, 0);
    if (!subscript) return start;
    if (const auto fixed = ir::constant_of(function_, *subscript)) return layout_.address(row, *fixed * row.stride);
    if (can_bias(row, function_.values[*subscript].type)) {
        const Word address = values_.biased(*subscript, &row);
        return row.within_page ? Word{address.low, start.high} : address;
    }
    const Word position = values_.plain(*subscript);
    if (!row.within_page) return build_.add(build_.shift_left(position, row.stride - 1), start);
    return {build_.add(build_.shift_left(position.low, row.stride - 1), start.low), start.high};
}

Word Accesses::following_address(const Row& row, Word address) {
    return row.within_page ? Word{build_.add(address.low, Byte::of(1)), address.high}
                           : build_.add(address, Word::of(1));
}

Byte Accesses::element(ir::ValueId access, std::uint8_t half, Word address) {
    const ir::GlobalId id = function_.values[access].global;
    const ir::Global& global = module_.globals[id];
    const Row& row = layout_.row_of({id, half});
    Cell cell{address, id, half, global.exposed && !global.constant, global.at.has_value()};
    if (routine_.focus == id) {
        cell.address = Word::of(0);
        cell.reach = Cell::Reach::in_ixl;
    } else if (focused_.contains(access) && row.anchor == layout_.focus->anchor) {
        cell.address = Word::of(row.offset - layout_.focus->centre + Layout::iy_offset);
        cell.reach = Cell::Reach::from_ix;
    } else if (layout_.is_near(address) && row.anchor) {
        cell.page_goes_on = address.low.offset() + 1 < layout_.near_size;
        cell.page_goes_back = address.low.offset() > 0;
    } else if (row.anchor && row.within_page) {
        const std::optional<int> start = layout_.anchors[*row.anchor].page_offset;
        cell.page_goes_on = (start && (*start + row.offset) % 0x100 + row.size < 0x100) || half + 1 < row.stride;
        cell.page_goes_back = half == 1 && row.stride == 2;
    }
    return add_cell(cell);
}

Word Accesses::cells_of(ir::ValueId access) {
    const ir::Instruction& instruction = function_.values[access];
    const std::optional<ir::ValueId> subscript = ir::index_of(instruction);
    const Row& row = layout_.row_of({instruction.global, 0});
    const Word address = element_address(row, subscript);
    const Byte low = element(access, 0, address);
    if (module_.globals[instruction.global].type == ir::Type::byte) return widened(low);
    if (row.is_plane)
        return {low, element(access, 1, element_address(layout_.row_of({instruction.global, 1}), subscript))};
    const std::optional<std::uint16_t> fixed = subscript ? ir::constant_of(function_, *subscript) : 0;
    return {low, element(access, 1, fixed ? layout_.address(row, *fixed * 2 + 1) : following_address(row, address))};
}

}  // namespace pulo::codegen
