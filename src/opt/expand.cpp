#include "opt/expand.hpp"

#include "ir/build.hpp"
#include "ir/edit.hpp"

namespace pulo::opt {
namespace {

template <class Id>
Id shifted(Id id, std::size_t offset) {
    return static_cast<Id>(index(id) + offset);
}

/// Puts a copy of `callee` in place of the call at this position.
void expand(Function& caller, BlockId block, std::size_t position, const Function& callee, ir::Replacements& replaced) {
    const ValueId call = caller.blocks[block].code[position];
    const std::vector<ValueId> arguments = caller.values[call].operands;
    const Span span = caller.values[call].span;
    const BlockId rest = ir::split_block(caller, block, position + 1);
    caller.blocks[block].code.pop_back();
    const std::size_t first_value = caller.values.size();
    const std::size_t first_block = caller.blocks.size();

    for (Instruction copy : callee.values) {
        for (ValueId& operand : copy.operands) {
            const Instruction& source = callee.values[operand];
            operand = source.op == Op::parameter ? arguments[source.number] : shifted(operand, first_value);
        }
        caller.values.add(std::move(copy));
    }
    std::vector<ValueId> results;
    for (Block copy : callee.blocks) {
        for (ValueId& value : copy.code) value = shifted(value, first_value);
        for (BlockId& other : copy.predecessors) other = shifted(other, first_block);
        for (BlockId& other : copy.successors) other = shifted(other, first_block);
        Instruction& last = caller.values[copy.code.back()];
        const BlockId added = caller.blocks.add(std::move(copy));
        if (last.op != Op::leave) continue;
        results.insert(results.end(), last.operands.begin(), last.operands.end());
        last = {.op = Op::jump, .span = span};
        ir::add_edge(caller, added, rest);
    }
    ir::append(caller, block, {.op = Op::jump, .span = span});
    ir::add_edge(caller, block, shifted(BlockId::entry, first_block));
    if (callee.result != Type::none) replaced.set(call, ir::add_phi(caller, rest, callee.result, std::move(results)));
}

}  // namespace

bool can_expand(FunctionId callee, const Context& context) {
    const Function& function = context.module.functions[callee];
    return !function.external && !function.exported && !context.calls.recursive.contains(callee);
}

// From the end of each block, so that splitting it moves each instruction once.
bool expand_calls(Function& caller, const Expansion& expansion) {
    ir::Replacements replaced;
    bool changed = false;
    for (const BlockId block : caller.blocks.ids()) {
        for (std::size_t position = caller.blocks[block].code.size(); position-- > 0;) {
            const ValueId value = caller.blocks[block].code[position];
            const Function* code = caller.values[value].op == Op::call ? expansion(value) : nullptr;
            if (code == nullptr) continue;
            expand(caller, block, position, *code, replaced);
            changed = true;
        }
    }
    if (!changed) return false;
    replaced.apply(caller);
    ir::compact(caller);
    return true;
}

}  // namespace pulo::opt
