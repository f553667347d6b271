#include "ir/build.hpp"

namespace pulo::ir {

ValueId constant(Function& function, Type type, std::uint16_t number) {
    return function.values.add({.op = Op::constant, .type = type, .number = number});
}

ValueId append(Function& function, BlockId block, Instruction instruction) {
    const ValueId value = function.values.add(std::move(instruction));
    function.blocks[block].code.push_back(value);
    return value;
}

void add_edge(Function& function, BlockId from, BlockId to) {
    function.blocks[from].successors.push_back(to);
    function.blocks[to].predecessors.push_back(from);
}

}  // namespace pulo::ir
