// Removes the instructions that no effect depends on, cycles of phis included.
#include "opt/memory.hpp"

namespace pulo::opt {

bool remove_dead_code(Function& function, const Context& context) {
    std::vector<std::uint8_t> needed(function.values.size());
    std::vector<ValueId> pending;
    const auto need = [&](ValueId value) {
        if (std::exchange(needed[index(value)], 1) == 0) pending.push_back(value);
    };
    for (const Block& block : function.blocks) {
        for (const ValueId value : block.code) {
            if (has_effect(function.values[value], context)) need(value);
        }
    }
    while (!pending.empty()) {
        const ValueId value = pending.back();
        pending.pop_back();
        for (const ValueId operand : function.values[value].operands) need(operand);
    }
    std::size_t removed = 0;
    for (Block& block : function.blocks) {
        removed += std::erase_if(block.code, [&](ValueId value) { return needed[index(value)] == 0; });
    }
    return removed != 0;
}

}  // namespace pulo::opt
