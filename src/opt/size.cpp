#include "opt/size.hpp"

#include <algorithm>

#include "ir/ops.hpp"

namespace pulo::opt {
namespace {

constexpr int call_size = 3;

int access_size(const Function& function, const Instruction& access) {
    const int width = bytes_in(access.op == Op::load ? access.type : function.values[access.operands[0]].type);
    const std::optional<ValueId> element = ir::index_of(access);
    const bool stores_constant = access.op == Op::store && ir::constant_of(function, access.operands[0]);
    if (!element || ir::constant_of(function, *element)) return 2 + width + (stores_constant ? width : 0);
    return 3 * width + bytes_in(function.values[*element].type);
}

}  // namespace

int size_of(const Function& function, const Instruction& instruction) {
    const int width = instruction.operands.empty() ? 0 : bytes_in(function.values[instruction.operands[0]].type);
    if (ir::is_shift(instruction.op)) {
        const std::optional<std::uint16_t> count = ir::constant_of(function, instruction.operands[1]);
        return count ? width * std::min(*count % 8 + 1, 4) : 8;
    }
    if (ir::is_comparison(instruction.op)) return 3 * width - 1 + (ir::is_signed_ordering(instruction.op) ? 2 : 0);
    switch (instruction.op) {
        case Op::phi:
        case Op::jump:
        case Op::pair:
        case Op::leave: return 1;
        case Op::low:
        case Op::high:
        case Op::check: return 0;
        case Op::multiply:
        case Op::divide_unsigned:
        case Op::remainder_unsigned: return call_size + 3 * width;
        case Op::load:
        case Op::store: return access_size(function, instruction);
        case Op::peek:
        case Op::poke:
        case Op::branch:
        case Op::select: return 2;
        case Op::call: {
            int size = call_size;
            for (const ValueId argument : instruction.operands) {
                size += ir::constant_of(function, argument) ? 1 + bytes_in(function.values[argument].type) : 1;
            }
            return size;
        }
        default: return 2 * width;
    }
}

int size_of(const Function& function, BlockId block) {
    int size = 3 * static_cast<int>(function.blocks[block].cases.size());
    for (const ValueId value : function.blocks[block].code) size += size_of(function, function.values[value]);
    return size;
}

int size_of(const Function& function) {
    int size = 0;
    for (const BlockId block : function.blocks.ids()) size += size_of(function, block);
    return size;
}

int pressure_in(const Function& function, const ir::Liveness& liveness, std::span<const BlockId> blocks) {
    int most = 0;
    for (const BlockId block : blocks) {
        int bytes = 0;
        for (const ValueId value : liveness.out[block]) bytes += bytes_in(function.values[value].type);
        most = std::max(most, bytes);
    }
    return most;
}

}  // namespace pulo::opt
