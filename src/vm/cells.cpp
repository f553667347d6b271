// Each function has registers of its own, coloured in block order, so a value is coloured before its uses. A value
// that only passes from or to a single variable within one block takes the variable's cell, and needs no move.
#include "vm/cells.hpp"

#include <algorithm>

#include "ir/ops.hpp"
#include "ir/uses.hpp"

namespace pulo::vm {
namespace {

using ir::Op;
using ir::ValueId;

class CellAssigner {
public:
    CellAssigner(const ir::Function& function, std::span<const Cell> parameters, const ir::ModuleEffects& effects,
                 Layout& layout)
        : function_(function),
          effects_(effects),
          layout_(layout),
          uses_(function),
          liveness_(ir::find_liveness(function)),
          registers_(parameters.begin(), parameters.end()),
          colours_(function.values.size(), no_colour),
          last_use_(function.values.size()) {
        cells_.of.resize(function.values.size(), layout.scratch());
    }

    Cells run() {
        for (const ValueId value : function_.values.ids()) {
            const ir::Instruction& instruction = function_.values[value];
            if (instruction.op == Op::parameter) colour(value, instruction.number);
            if (instruction.op == Op::constant) cells_.of[value] = layout_.constant(instruction.number);
            if (instruction.op == Op::address) {
                cells_.of[value] = layout_.constant(low_word(layout_.offset(instruction.global) + instruction.number));
            }
        }
        for (const ir::BlockId block : function_.blocks.ids()) assign_block(block);
        return std::move(cells_);
    }

private:
    static constexpr std::size_t no_colour = 0xFFFFFFFF;
    /// How far a variable's cell is followed from a load, which keeps the work linear.
    static constexpr std::size_t longest_borrow = 64;
    /// How many of a phi's operands are asked for their colour, likewise.
    static constexpr std::size_t most_siblings = 32;

    void assign_block(ir::BlockId block) {
        const std::vector<ValueId>& code = function_.blocks[block].code;
        for (std::size_t position = 0; position < code.size(); ++position) {
            if (function_.values[code[position]].op == Op::phi) continue;
            for (const ValueId operand : function_.values[code[position]].operands) last_use_[operand] = position;
        }
        for (const ValueId value : liveness_.out[block]) last_use_[value] = code.size();
        busy_.assign(registers_.size(), false);
        for (const ValueId value : liveness_.in[block]) busy_[colours_[value]] = true;

        for (std::size_t position = 0; position < code.size(); ++position) {
            const ValueId value = code[position];
            const ir::Instruction& instruction = function_.values[value];
            for (const ValueId operand : instruction.operands) {
                const bool dies = instruction.op != Op::phi && last_use_[operand] == position;
                if (dies && colours_[operand] != no_colour) busy_[colours_[operand]] = false;
            }
            if (instruction.op == Op::call) cells_.across[value] = busy_cells();
            if (uses_[value].empty()) continue;
            if (const std::optional<Cell> variable = borrowed_cell(code, position)) {
                cells_.of[value] = *variable;
            } else {
                colour(value, free_colour(value));
                busy_[colours_[value]] = true;
            }
        }
    }

    std::vector<Cell> busy_cells() const {
        std::vector<Cell> cells;
        for (std::size_t colour = 0; colour < busy_.size(); ++colour) {
            if (busy_[colour]) cells.push_back(registers_[colour]);
        }
        return cells;
    }

    std::optional<Cell> borrowed_cell(const std::vector<ValueId>& code, std::size_t position) const {
        const ValueId value = code[position];
        const ir::Instruction& instruction = function_.values[value];
        const std::size_t last = last_use_[value];
        if (instruction.op == Op::phi || last == code.size() || last > position + longest_borrow) return std::nullopt;
        const auto keeps = [&](ir::GlobalId global, std::size_t from) {
            return std::none_of(code.begin() + static_cast<std::ptrdiff_t>(std::min(from, last)),
                                code.begin() + static_cast<std::ptrdiff_t>(last),
                                [&](ValueId between) { return may_change(function_.values[between], global); });
        };
        const ir::Instruction& next = function_.values[code[position + 1]];
        if (next.op == Op::store && next.operands[0] == value && layout_.cell(next.global)) {
            if (keeps(next.global, position + 2)) return layout_.cell(next.global);
        }
        if (instruction.op == Op::load && keeps(instruction.global, position)) return layout_.cell(instruction.global);
        return std::nullopt;
    }

    bool may_change(const ir::Instruction& instruction, ir::GlobalId global) const {
        if (instruction.op == Op::store) return instruction.global == global;
        return instruction.op == Op::call && effects_[instruction.callee].writes.contains(global);
    }

    /// Prefers the colour of a phi's other end, so that the edge needs no move.
    std::size_t free_colour(ValueId value) {
        const auto is_free = [&](ValueId other) { return colours_[other] != no_colour && !busy_[colours_[other]]; };
        for (const ValueId user : uses_[value]) {
            if (function_.values[user].op != Op::phi) continue;
            if (is_free(user)) return colours_[user];
            const std::span<const ValueId> siblings = function_.values[user].operands;
            for (const ValueId sibling : siblings.first(std::min(siblings.size(), most_siblings))) {
                if (is_free(sibling)) return colours_[sibling];
            }
        }
        for (const ValueId operand : function_.values[value].operands) {
            if (is_free(operand)) return colours_[operand];
        }
        const auto first = static_cast<std::size_t>(std::find(busy_.begin(), busy_.end(), false) - busy_.begin());
        if (first == registers_.size()) {
            registers_.push_back(layout_.new_cell());
            busy_.push_back(false);
        }
        return first;
    }

    void colour(ValueId value, std::size_t chosen) {
        colours_[value] = chosen;
        cells_.of[value] = registers_[chosen];
    }

    const ir::Function& function_;
    const ir::ModuleEffects& effects_;
    Layout& layout_;
    ir::Uses uses_;
    ir::Liveness liveness_;
    std::vector<Cell> registers_;  ///< by colour
    std::vector<bool> busy_;
    Table<ValueId, std::size_t> colours_;
    Table<ValueId, std::size_t> last_use_;  ///< in the block at hand
    Cells cells_;
};

}  // namespace

Cells assign_cells(const ir::Function& function, std::span<const Cell> parameters, const ir::ModuleEffects& effects,
                   Layout& layout) {
    return CellAssigner(function, parameters, effects, layout).run();
}

}  // namespace pulo::vm
