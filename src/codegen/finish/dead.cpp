// Liveness of registers and slots in chosen code, and what follows from it.

#include <algorithm>
#include <map>

#include "codegen/blocks.hpp"
#include "codegen/finish/passes.hpp"

namespace pulo::codegen {
namespace {

Byte slot_in(const Arg& arg) { return arg.is_memory() ? arg.slot() : Byte(); }

void step_slots_back(VariableSet& live, const Op& op) {
    if (const Byte slot = slot_in(op.to); slot.exists()) {
        op.mnemonic == Mnemonic::ld ? live.erase(slot) : static_cast<void>(live.insert(slot));
    }
    if (const Byte slot = slot_in(op.from); slot.exists()) live.insert(slot);
}

/// The slots that are alive at the end of each block.
std::vector<VariableSet> live_slots(const Code& code) {
    const auto step_back = [](VariableSet& live, const CodeBlock& block) {
        for (auto line = block.lines.rbegin(); line != block.lines.rend(); ++line) step_slots_back(live, line->op);
    };
    return solve_liveness(code.blocks, step_back).out;
}

bool must_stay(const Op& op, const Touches& touched, const VariableSet& slots) {
    if (op.mnemonic == Mnemonic::call || op.mnemonic == Mnemonic::push || op.mnemonic == Mnemonic::pop) return true;
    if (op.to.fleeting || op.from.fleeting) return true;
    return op.to.is_memory() && touched.writes_to && (!op.to.slot().exists() || slots.contains(op.to.slot()));
}

}  // namespace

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

void remove_dead_ops(Code& code, const Task& task) {
    for (bool removed = true; removed;) {
        removed = false;
        const std::vector<Mask> live_in = live_registers(code, task);
        std::vector<VariableSet> slots = live_slots(code);
        for (std::size_t at = 0; at < code.blocks.size(); ++at) {
            std::vector<Line>& lines = code.blocks[at].lines;
            Mask live = live_at_exit(code.blocks[at], live_in, task);
            const auto is_dead = [&](const Line& line) {
                const Touches touched = touches(line.op, task);
                if ((touched.writes & live) == 0 && !must_stay(line.op, touched, slots[at])) return true;
                live = (live & ~touched.writes) | touched.reads;
                step_slots_back(slots[at], line.op);
                return false;
            };
            const auto first_kept = std::remove_if(lines.rbegin(), lines.rend(), is_dead).base();
            removed |= first_kept != lines.begin();
            lines.erase(lines.begin(), first_kept);
        }
    }
}

int assign_slots(Code& code, const Task& task, int first) {
    std::map<Byte, VariableSet> rivals;
    std::vector<VariableSet> live = live_slots(code);
    for (std::size_t at = 0; at < code.blocks.size(); ++at) {
        const std::vector<Line>& lines = code.blocks[at].lines;
        for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
            if (const Byte written = slot_in(line->op.to); written.exists()) {
                rivals[written];
                for (const Byte other : live[at]) {
                    rivals[written].insert(other);
                    rivals[other].insert(written);
                }
            }
            step_slots_back(live[at], line->op);
        }
    }
    assert(live[0].begin() == live[0].end() && "a slot is read before it is written");
    std::map<Byte, Byte> places;
    std::size_t size = 0;
    for (const auto& [variable, others] : rivals) {
        VariableSet taken;
        for (const Byte other : others) {
            if (places.contains(other)) taken.insert(places[other]);
        }
        std::size_t place = 0;
        while (taken.contains(Byte::variable(place))) ++place;
        places[variable] = Byte::variable(place);
        size = std::max(size, place + 1);
    }
    for (CodeBlock& block : code.blocks) {
        for (Line& line : block.lines) {
            for (Arg* arg : {&line.op.to, &line.op.from}) {
                if (!arg->slot().exists()) continue;
                const Byte place = places.emplace(arg->slot(), Byte::variable(0)).first->second;
                const Word address =
                    task.surroundings.layout.slot_address(task.near_slots, first + static_cast<int>(place.id()));
                arg->value = arg->is_indirect() ? Word() : address;
            }
        }
    }
    return static_cast<int>(size);
}

Mask clobbers_of(const Code& code, const Task& task) {
    Mask written = task.convention.result_mask();
    for (const CodeBlock& block : code.blocks) {
        written |= touches_at_exit(block, task).writes;
        for (const Line& line : block.lines) written |= touches(line.op, task).writes;
    }
    return written & every_register;
}

}  // namespace pulo::codegen
