// Gives each value of a function a cell.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "ir/calls.hpp"
#include "ir/ir.hpp"
#include "vm/layout.hpp"

namespace pulo::vm {

struct Cells {
    Table<ir::ValueId, Cell> of;
    /// For each call, the registers whose values are needed after it.
    std::unordered_map<ir::ValueId, std::vector<Cell>> across;
};

/// The function must be compact. `parameters` are the cells in which its arguments arrive.
Cells assign_cells(const ir::Function& function, std::span<const Cell> parameters, const ir::ModuleEffects& effects,
                   Layout& layout);

}  // namespace pulo::vm
