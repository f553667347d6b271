#include "codegen/finish/liveness.hpp"

#include "codegen/blocks.hpp"

namespace pulo::codegen {

Touches touches(const Op& op, const Task& task) {
    if (op.mnemonic == Mnemonic::call) {
        const Convention& callee = task.surroundings.conventions[op.callee];
        return {callee.parameter_mask() | task.pinned(), callee.clobbers | both_flags};
    }
    return touches(op, task.prices.cpu());
}

Touches touches_at_exit(const CodeBlock& block, const Task& task) {
    switch (block.exit) {
        case CodeBlock::Exit::branch: return {flag_of(block.condition)};
        case CodeBlock::Exit::table: return {bit(A), pair_bits(A) | pair_bits(H)};
        case CodeBlock::Exit::leave: return {task.convention.result_mask() | task.pinned()};
        default: return {};
    }
}

Mask live_at_exit(const CodeBlock& block, const std::vector<Mask>& live, const Task& task) {
    Mask after = 0;
    for (const std::size_t next : block.successors) after |= live[next];
    const Touches touched = touches_at_exit(block, task);
    return (after & ~touched.writes) | touched.reads;
}

std::vector<Mask> live_after_lines(const CodeBlock& block, const std::vector<Mask>& live, const Task& task) {
    std::vector<Mask> after(block.lines.size());
    Mask now = live_at_exit(block, live, task);
    for (std::size_t at = after.size(); at-- > 0;) {
        after[at] = now;
        const Touches touched = touches(block.lines[at].op, task);
        now = (now & ~touched.writes) | touched.reads;
    }
    return after;
}

std::vector<Mask> live_registers(const Code& code, const Task& task) {
    std::vector<Touches> summaries(code.blocks.size());
    for (std::size_t at = 0; at < code.blocks.size(); ++at) {
        for (const Line& line : code.blocks[at].lines) {
            const Touches touched = touches(line.op, task);
            summaries[at].reads |= touched.reads & ~summaries[at].writes;
            summaries[at].writes |= touched.writes;
        }
    }
    std::vector<Mask> live(code.blocks.size());
    for (bool grew = true; grew;) {
        grew = false;
        for (std::size_t at = code.blocks.size(); at-- > 0;) {
            const Mask now = summaries[at].reads | (live_at_exit(code.blocks[at], live, task) & ~summaries[at].writes);
            grew |= std::exchange(live[at], now) != now;
        }
    }
    return live;
}

Mask clobbers_of(const Code& code, const Task& task) {
    Mask written = task.convention.result_mask();
    for (const CodeBlock& block : code.blocks) {
        written |= touches_at_exit(block, task).writes;
        for (const Line& line : block.lines) written |= touches(line.op, task).writes;
    }
    return written & every_register;
}

void step_slots_back(VariableSet& live, const Op& op) {
    if (const Byte slot = slot_in(op.to); slot.exists()) {
        op.mnemonic == Mnemonic::ld ? live.erase(slot) : static_cast<void>(live.insert(slot));
    }
    if (const Byte slot = slot_in(op.from); slot.exists()) live.insert(slot);
}

std::vector<VariableSet> live_slots(const Code& code) {
    const auto step_back = [](VariableSet& live, const CodeBlock& block) {
        for (auto line = block.lines.rbegin(); line != block.lines.rend(); ++line) step_slots_back(live, line->op);
    };
    return solve_liveness(code.blocks, step_back).out;
}

}  // namespace pulo::codegen
