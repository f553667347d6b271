// The cells that loads and stores reach, and the steps that work out their addresses.
#pragma once

#include "codegen/steps/lower.hpp"
#include "codegen/steps/values.hpp"

namespace pulo::codegen {

class Accesses {
public:
    Accesses(const ir::Function& function, const ir::Dominators& dominators, const Surroundings& surroundings,
             Routine& routine, Builder& build, Values& values);

    /// One cell, with zero as the high half, or two.
    Word cells_of(ir::ValueId access);
    /// For `peek` and `poke`.
    Word raw_cell(Word address);

private:
    Byte add_cell(const Cell& cell);
    Word element_address(const Row& row, std::optional<ir::ValueId> subscript);
    Word following_address(const Row& row, Word address);
    Byte element(ir::ValueId access, std::uint8_t half, Word address);

    const ir::Function& function_;
    const ir::Module& module_;
    const Layout& layout_;
    Routine& routine_;
    Builder& build_;
    Values& values_;
    ir::IdSet<ir::ValueId> focused_;
};

}  // namespace pulo::codegen
