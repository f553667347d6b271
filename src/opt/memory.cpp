#include "opt/memory.hpp"

#include <algorithm>

#include "ir/ops.hpp"
#include "opt/loops.hpp"

namespace pulo::opt {
namespace {

/// Older ones are forgotten, which keeps the work for each instruction bounded.
constexpr std::size_t most_holdings = 24;

/// An index as a value, or nothing, plus a constant.
std::pair<std::optional<ValueId>, std::uint16_t> split_index(const Function& function, ValueId element) {
    const Instruction& it = function.values[element];
    if (it.op == Op::constant) return {std::nullopt, it.number};
    const std::optional<std::uint16_t> added =
        it.op == Op::add ? ir::constant_of(function, it.operands[1]) : std::nullopt;
    return {added ? it.operands[0] : element, added.value_or(0)};
}

bool may_be_equal(const Function& function, std::optional<ValueId> a, std::optional<ValueId> b) {
    if (!a || !b) return true;
    const auto [left, left_offset] = split_index(function, *a);
    const auto [right, right_offset] = split_index(function, *b);
    return left != right || left_offset == right_offset;
}

}  // namespace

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
        case Op::call: return context.effects[instruction.callee].writes.contains(global);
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

std::optional<ValueId> Contents::find(GlobalId global, std::optional<ValueId> element) const {
    for (const Holding& holding : holdings_) {
        if (holding.global == global && holding.element == element) return holding.value;
    }
    return std::nullopt;
}

void Contents::add(const Holding& holding) {
    if (holdings_.size() == most_holdings) holdings_.erase(holdings_.begin());
    holdings_.push_back(holding);
}

void Contents::pass(const Function& function, ValueId value, const Context& context) {
    const Instruction& it = function.values[value];
    if (it.op == Op::call || it.op == Op::poke) {
        forget_if([&](const Holding& holding) { return may_write(it, holding.global, context); });
    }
    if ((it.op != Op::load && it.op != Op::store) || context.module.globals[it.global].at) return;
    const std::optional<ValueId> element = ir::index_of(it);
    forget_if([&](const Holding& holding) {
        if (holding.global != it.global) return false;
        return it.op == Op::store ? may_be_equal(function, holding.element, element) : holding.element == element;
    });
    add({it.global, element, it.op == Op::store ? it.operands[0] : value});
}

ContentsFlow::ContentsFlow(const Function& function, const Context& context)
    : function_(function), context_(context), at_end_(function.blocks.size()) {
    if (has_loops(function)) loops_ = ir::find_loops(function, ir::Dominators(function));
}

Contents ContentsFlow::on_entry(BlockId block, const Merge& merge) const {
    const std::vector<BlockId>& sources = function_.blocks[block].predecessors;
    if (sources.size() < 2) return sources.empty() ? Contents() : at_end_[sources[0]];
    const auto [first, last] = std::minmax_element(sources.begin(), sources.end());
    const std::optional<ir::LoopId> loop = *last >= block ? loops_.innermost[block] : std::nullopt;
    const IdSet<GlobalId> changing =
        loop ? written_in(function_, loops_.all[*loop].blocks, context_) : IdSet<GlobalId>();
    Contents joined;
    std::vector<ValueId> inputs;
    for (const Holding& holding : at_end_[*first].all()) {
        if (changing.contains(holding.global)) continue;
        inputs.clear();
        for (const BlockId from : sources) {
            const auto held = from < block ? at_end_[from].find(holding.global, holding.element) : holding.value;
            if (!held) break;
            inputs.push_back(*held);
        }
        if (std::count(inputs.begin(), inputs.end(), holding.value) == std::ssize(sources)) {
            joined.add(holding);
        } else if (const auto merged =
                       inputs.size() == sources.size() && !loop ? merge(holding, inputs) : std::nullopt) {
            joined.add({holding.global, holding.element, *merged});
        }
    }
    return joined;
}

}  // namespace pulo::opt
