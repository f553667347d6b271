// Where a module's globals lie in the VM's memory, and which cells are taken.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "base/diagnostics.hpp"
#include "ir/ir.hpp"
#include "vm/program.hpp"

namespace pulo::vm {

class Layout {
public:
    /// Places the globals, and fills in the program's variables and state.
    Layout(const ir::Module& module, Program& program, Diagnostics& diagnostics);

    std::uint32_t offset(ir::GlobalId global) const { return offsets_[global]; }
    /// The cell that a single variable is, unless it needs an address.
    std::optional<Cell> cell(ir::GlobalId global) const;

    Cell new_cell() { return static_cast<Cell>(cell_count_++); }
    Cell constant(std::uint16_t number);
    /// Where unwanted results go.
    Cell scratch() const { return scratch_; }

    /// Writes the starting memory, once all cells are taken. False if something did not fit.
    bool finish();

private:
    void place_exposed(bool constants);
    void place_arrays(bool constants);
    void place(ir::GlobalId global, std::uint32_t offset);
    void add_initial(ir::GlobalId id);

    const ir::Module& module_;
    Program& program_;
    Diagnostics& diagnostics_;
    Table<ir::GlobalId, std::uint32_t> offsets_;
    std::vector<Extent> fixed_;      ///< by offset
    std::uint32_t next_offset_ = 1;  ///< nothing has the address 0 unless it asks for it
    std::uint32_t cell_count_ = 0;
    std::unordered_map<std::uint16_t, Cell> constants_;
    Cell scratch_ = 0;
    bool fits_ = true;
};

}  // namespace pulo::vm
