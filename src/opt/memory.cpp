#include "opt/memory.hpp"

namespace pulo::opt {

bool may_read(const Instruction& instruction, GlobalId global, const Context& context) {
    switch (instruction.op) {
        case Op::load: return instruction.global == global;
        case Op::peek: return context.effects.exposed.contains(global);
        case Op::call: return context.effects[instruction.callee].reads.contains(global);
        default: return false;
    }
}

bool may_write(const Instruction& instruction, GlobalId global, const Context& context) {
    switch (instruction.op) {
        case Op::store: return instruction.global == global;
        case Op::poke: return context.effects.exposed.contains(global);
        case Op::call:
            // A call takes time, in which an interrupt may change what it can reach.
            return context.effects.exposed.contains(global) ||
                   context.effects[instruction.callee].writes.contains(global);
        default: return false;
    }
}

bool has_effect(const Instruction& instruction, const Context& context) {
    if (instruction.op == Op::load) return context.module.globals[instruction.global].at.has_value();
    if (instruction.op != Op::call) return instruction.type == Type::none;
    const ir::Effects& effects = context.effects[instruction.callee];
    return effects.acts || effects.loops || !effects.writes.empty();
}

IdSet<GlobalId> written_in(const Function& function, std::span<const BlockId> blocks, const Context& context) {
    IdSet<GlobalId> written = context.effects.exposed;
    for (const BlockId block : blocks) {
        for (const ValueId value : function.blocks[block].code) {
            const Instruction& instruction = function.values[value];
            if (instruction.op == Op::store) written.insert(instruction.global);
            if (instruction.op == Op::call) written.insert_all(context.effects[instruction.callee].writes);
        }
    }
    return written;
}

}  // namespace pulo::opt
