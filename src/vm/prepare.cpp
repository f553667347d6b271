#include "vm/prepare.hpp"

#include "ir/build.hpp"
#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "ir/uses.hpp"

namespace pulo::vm {
namespace {

void drop_conversions(ir::Function& function) {
    ir::Replacements same;
    for (const ir::Block& block : function.blocks) {
        std::optional<ir::ValueId> small;  // the last index that was found to be below 256
        for (const ir::ValueId value : block.code) {
            const ir::Instruction& instruction = function.values[value];
            const std::vector<ir::ValueId>& operands = instruction.operands;
            if (instruction.op == ir::Op::check && ir::constant_of(function, operands[1]).value_or(0xFFFF) <= 256) {
                small = operands[0];
            }
            const bool widens = instruction.op == ir::Op::pair && ir::constant_of(function, operands[1]) == 0;
            if (widens || (instruction.op == ir::Op::low && operands[0] == small)) same.set(value, operands[0]);
        }
    }
    same.apply(function);
}

/// Notes the type that each operation works in, while its operands still tell.
void note_types(ir::Function& function) {
    Table<ir::ValueId, ir::Type> results;
    for (const ir::Instruction& instruction : function.values) results.add(instruction.type);
    for (ir::Instruction& instruction : function.values) {
        if (ir::is_arithmetic(instruction.op)) instruction.type = results[instruction.operands[0]];
    }
}

void absorb_test(ir::Function& function, const ir::Uses& uses, ir::BlockId block) {
    const ir::ValueId zero = ir::constant(function, ir::Type::byte, 0);
    std::vector<ir::ValueId>& code = function.blocks[block].code;
    ir::Instruction& branch = function.values[code.back()];
    const ir::ValueId condition = branch.operands[0];
    const ir::Instruction& test = function.values[condition];
    const bool is_test = ir::is_comparison(test.op) || test.op == ir::Op::bit_and;
    if (is_test && uses[condition].size() == 1 && std::erase(code, condition) != 0) {
        branch.number = static_cast<std::uint16_t>(test.op);
        branch.type = test.type;
        branch.operands = test.operands;
    } else {
        branch.number = static_cast<std::uint16_t>(ir::Op::not_equal);
        branch.operands.push_back(zero);
    }
}

}  // namespace

void prepare(ir::Function& function) {
    ir::compact(function);
    note_types(function);
    drop_conversions(function);
    const ir::Uses uses(function);
    for (const ir::BlockId block : function.blocks.ids()) {
        if (ir::terminator(function, block).op == ir::Op::branch) absorb_test(function, uses, block);
    }
    ir::compact(function);
}

}  // namespace pulo::vm
