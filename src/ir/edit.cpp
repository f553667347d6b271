#include "ir/edit.hpp"

#include <algorithm>
#include <unordered_map>

#include "ir/build.hpp"
#include "ir/flow.hpp"
#include "ir/ops.hpp"

namespace pulo::ir {

std::span<const ValueId> phis_of(const Function& function, BlockId block) {
    const std::vector<ValueId>& code = function.blocks[block].code;
    std::size_t count = 0;
    while (count < code.size() && function.values[code[count]].op == Op::phi) ++count;
    return {code.data(), count};
}

std::size_t edge_position(const Function& function, BlockId from, BlockId to) {
    const std::vector<BlockId>& sources = function.blocks[to].predecessors;
    const auto found = std::find(sources.begin(), sources.end(), from);
    assert(found != sources.end());
    return static_cast<std::size_t>(found - sources.begin());
}

std::vector<ValueId> phi_inputs(const Function& function, BlockId from, BlockId to) {
    const std::size_t position = edge_position(function, from, to);
    std::vector<ValueId> inputs;
    for (const ValueId phi : phis_of(function, to)) inputs.push_back(function.values[phi].operands[position]);
    return inputs;
}

ValueId add_phi(Function& function, BlockId block, Type type, std::vector<ValueId> operands) {
    const auto position = static_cast<std::ptrdiff_t>(phis_of(function, block).size());
    const ValueId phi = function.values.add({.op = Op::phi, .type = type, .operands = std::move(operands)});
    std::vector<ValueId>& code = function.blocks[block].code;
    code.insert(code.begin() + position, phi);
    return phi;
}

ValueId insert_last(Function& function, BlockId block, Instruction instruction) {
    const ValueId value = function.values.add(std::move(instruction));
    std::vector<ValueId>& code = function.blocks[block].code;
    code.insert(code.end() - 1, value);
    return value;
}

void add_predecessor(Function& function, BlockId from, BlockId to, std::span<const ValueId> inputs) {
    function.blocks[to].predecessors.push_back(from);
    const std::span<const ValueId> phis = phis_of(function, to);
    assert(phis.size() == inputs.size());
    for (std::size_t at = 0; at < phis.size(); ++at) function.values[phis[at]].operands.push_back(inputs[at]);
}

void remove_predecessor(Function& function, BlockId from, BlockId to) {
    const auto position = static_cast<std::ptrdiff_t>(edge_position(function, from, to));
    std::vector<BlockId>& sources = function.blocks[to].predecessors;
    sources.erase(sources.begin() + position);
    for (const ValueId phi : phis_of(function, to)) {
        std::vector<ValueId>& operands = function.values[phi].operands;
        operands.erase(operands.begin() + position);
    }
}

void redirect_edge(Function& function, BlockId from, std::size_t edge, BlockId to, std::span<const ValueId> inputs) {
    remove_predecessor(function, from, function.blocks[from].successors[edge]);
    function.blocks[from].successors[edge] = to;
    add_predecessor(function, from, to, inputs);
}

void keep_only_edge(Function& function, BlockId block, std::size_t edge) {
    Block& source = function.blocks[block];
    for (std::size_t other = 0; other < source.successors.size(); ++other) {
        if (other != edge) remove_predecessor(function, block, source.successors[other]);
    }
    source.successors = {source.successors[edge]};
    source.cases.clear();
    Instruction& last = function.values[source.code.back()];
    last.op = Op::jump;
    last.operands.clear();
}

BlockId split_edge(Function& function, BlockId from, std::size_t edge) {
    const BlockId to = function.blocks[from].successors[edge];
    const BlockId between = function.blocks.add({.predecessors = {from}, .successors = {to}});
    append(function, between, {.op = Op::jump, .span = terminator(function, from).span});
    function.blocks[to].predecessors[edge_position(function, from, to)] = between;
    function.blocks[from].successors[edge] = between;
    return between;
}

BlockId split_block(Function& function, BlockId block, std::size_t position) {
    const BlockId rest = function.blocks.add({});
    Block& head = function.blocks[block];
    Block& tail = function.blocks[rest];
    tail.code.assign(head.code.begin() + static_cast<std::ptrdiff_t>(position), head.code.end());
    head.code.resize(position);
    tail.successors.swap(head.successors);
    tail.cases.swap(head.cases);
    for (const BlockId next : tail.successors) {
        std::vector<BlockId>& sources = function.blocks[next].predecessors;
        std::replace(sources.begin(), sources.end(), block, rest);
    }
    return rest;
}

namespace {

void renumber_blocks(Function& function) {
    constexpr auto unreachable = static_cast<BlockId>(0xFFFFFFFF);
    const std::vector<BlockId> order = block_order(function);
    Table<BlockId, BlockId> renamed(function.blocks.size(), unreachable);
    for (std::size_t rank = 0; rank < order.size(); ++rank) renamed[order[rank]] = static_cast<BlockId>(rank);
    for (const BlockId block : function.blocks.ids()) {
        if (renamed[block] != unreachable) continue;
        for (const BlockId next : function.blocks[block].successors) {
            if (renamed[next] != unreachable) remove_predecessor(function, block, next);
        }
    }
    Table<BlockId, Block> blocks(order.size());
    for (const BlockId old : order) {
        Block& block = blocks[renamed[old]] = std::move(function.blocks[old]);
        for (BlockId& other : block.predecessors) other = renamed[other];
        for (BlockId& other : block.successors) other = renamed[other];
    }
    function.blocks = std::move(blocks);
}

std::uint64_t floating_key(const Instruction& value) {
    const std::uint64_t global = value.op == Op::address ? index(value.global) : 0;
    return global << 32 | std::uint64_t{value.number} << 16 | index(value.type) << 8 | index(value.op);
}

void renumber_values(Function& function) {
    constexpr auto unplaced = static_cast<ValueId>(0xFFFFFFFF);
    Table<ValueId, ValueId> renamed(function.values.size(), unplaced);
    std::vector<ValueId> kept;
    kept.reserve(function.values.size());
    const auto keep = [&](ValueId value) {
        kept.push_back(value);
        return static_cast<ValueId>(kept.size() - 1);
    };
    std::unordered_map<std::uint64_t, ValueId> floating;
    for (Block& block : function.blocks) {
        for (ValueId& value : block.code) {
            for (const ValueId operand : function.values[value].operands) {
                if (renamed[operand] != unplaced || !is_floating(function.values[operand].op)) continue;
                const auto [entry, is_new] = floating.try_emplace(floating_key(function.values[operand]));
                if (is_new) entry->second = keep(operand);
                renamed[operand] = entry->second;
            }
            renamed[value] = keep(value);
            value = renamed[value];
        }
    }
    Table<ValueId, Instruction> values(kept.size());
    for (const ValueId old : kept) {
        Instruction& instruction = values[renamed[old]] = std::move(function.values[old]);
        for (ValueId& operand : instruction.operands) {
            operand = renamed[operand];
            assert(operand != unplaced);
        }
    }
    function.values = std::move(values);
}

}  // namespace

void compact(Function& function) {
    renumber_blocks(function);
    renumber_values(function);
}

void Replacements::set(ValueId old_value, ValueId new_value) {
    while (table_.size() <= index(old_value)) table_.push_back(static_cast<ValueId>(table_.size()));
    table_[index(old_value)] = (*this)(new_value);
}

ValueId Replacements::operator()(ValueId value) const {
    while (index(value) < table_.size() && table_[index(value)] != value) value = table_[index(value)];
    return value;
}

void Replacements::apply(Function& function) const {
    if (empty()) return;
    for (Block& block : function.blocks) {
        std::erase_if(block.code, [&](ValueId value) { return (*this)(value) != value; });
        for (const ValueId value : block.code) {
            for (ValueId& operand : function.values[value].operands) operand = (*this)(operand);
        }
    }
}

}  // namespace pulo::ir
