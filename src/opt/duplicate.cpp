#include "opt/duplicate.hpp"

#include <algorithm>

#include "ir/build.hpp"
#include "ir/edit.hpp"
#include "ir/evaluate.hpp"
#include "ir/ops.hpp"
#include "opt/size.hpp"

namespace pulo::opt {

ValueId SsaVariable::at_end(Function& function, BlockId block) {
    const auto found = at_end_.find(block);
    return found != at_end_.end() ? found->second : at_start(function, block);
}

ValueId SsaVariable::at_start(Function& function, BlockId block) {
    const ValueId value = find_at_start(function, block);
    while (!unfilled_.empty()) {
        const BlockId join = unfilled_.back();
        unfilled_.pop_back();
        for (const BlockId from : function.blocks[join].predecessors) {
            const ValueId input = is_set_in(from) ? at_end_[from] : find_at_start(function, from);
            function.values[at_start_[join]].operands.push_back(input);
        }
    }
    return value;
}

ValueId SsaVariable::find_at_start(Function& function, BlockId block) {
    std::vector<BlockId> path;
    std::optional<ValueId> value;
    while (!value) {
        const std::vector<BlockId>& sources = function.blocks[block].predecessors;
        path.push_back(block);
        if (const auto known = at_start_.find(block); known != at_start_.end()) {
            value = known->second;
        } else if (sources.empty() || path.size() > function.blocks.size()) {
            value = ir::constant(function, type_, 0);  // nothing reaches it
        } else if (sources.size() > 1) {
            value = ir::add_phi(function, block, type_, {});
            unfilled_.push_back(block);
        } else if (is_set_in(sources[0])) {
            value = at_end_[sources[0]];
        } else {
            block = sources[0];
        }
    }
    for (const BlockId passed : path) at_start_[passed] = *value;
    return *value;
}

BlockId Duplicator::copy_for(BlockId block, BlockId from) {
    const std::size_t position = ir::edge_position(function_, from, block);
    const Block original = function_.blocks[block];
    const BlockId copy = function_.blocks.add({.successors = original.successors, .cases = original.cases});
    std::unordered_map<ValueId, ValueId> copies;
    for (const ValueId value : original.code) {
        Instruction instruction = function_.values[value];
        if (instruction.op == Op::phi) instruction.operands = {instruction.operands[position]};
        for (ValueId& operand : instruction.operands) {
            if (instruction.op != Op::phi && copies.contains(operand)) operand = copies[operand];
        }
        const Type type = instruction.type;
        copies[value] = ir::append(function_, copy, std::move(instruction));
        if (type == Type::none) continue;
        SsaVariable& variable = variables_.try_emplace(value, type).first->second;
        variable.set_at_end(block, value);
        variable.set_at_end(copy, copies[value]);
    }
    for (const BlockId next : original.successors) {
        ir::add_predecessor(function_, copy, next, ir::phi_inputs(function_, block, next));
    }
    for (std::size_t edge = 0; edge < function_.blocks[from].successors.size(); ++edge) {
        if (function_.blocks[from].successors[edge] != block) continue;
        const std::vector<ValueId> inputs = ir::phi_inputs(function_, from, block);
        ir::redirect_edge(function_, from, edge, copy, inputs);
    }
    // Each edge has just brought its own inputs.
    for (const ValueId phi : ir::phis_of(function_, copy)) {
        std::vector<ValueId>& operands = function_.values[phi].operands;
        operands.erase(operands.begin());
    }
    copied_ = true;
    return copy;
}

bool Duplicator::finish() {
    struct Use {
        BlockId block;
        ValueId user;
        std::size_t position;
    };
    std::vector<Use> uses;
    for (const BlockId block : function_.blocks.ids()) {
        if (variables_.empty()) break;
        for (const ValueId user : function_.blocks[block].code) {
            const Instruction& instruction = function_.values[user];
            for (std::size_t at = 0; at < instruction.operands.size(); ++at) {
                if (!variables_.contains(instruction.operands[at])) continue;
                uses.push_back(
                    {instruction.op == Op::phi ? function_.blocks[block].predecessors[at] : block, user, at});
            }
        }
    }
    for (const Use& use : uses) {
        const ValueId value =
            variables_.at(function_.values[use.user].operands[use.position]).at_end(function_, use.block);
        function_.values[use.user].operands[use.position] = value;
    }
    return copied_;
}

Preview preview(const Function& function, BlockId block, BlockId from, std::vector<Fact> facts) {
    const std::size_t position = ir::edge_position(function, from, block);
    const auto fact_about = [&](ValueId value) -> std::optional<Fact> {
        if (const auto number = ir::constant_of(function, value)) return Fact{value, number};
        const auto found = std::find_if(facts.rbegin(), facts.rend(), [&](Fact fact) { return fact.value == value; });
        return found != facts.rend() ? std::optional(*found) : std::nullopt;
    };
    const auto number_of = [&](ValueId value) { return fact_about(value).value_or(Fact()).number; };
    Preview seen;
    for (const ValueId value : function.blocks[block].code) {
        const Instruction& it = function.values[value];
        const auto a = ir::is_arithmetic(it.op) ? number_of(it.operands.front()) : std::nullopt;
        const auto b = a ? number_of(it.operands.back()) : std::nullopt;
        if (a && b) {
            facts.push_back({value, ir::evaluate(it.op, function.values[it.operands[0]].type, *a, *b)});
        } else if (it.op == Op::phi) {
            if (const auto input = fact_about(it.operands[position])) facts.push_back({value, input->number});
        } else if (it.op == Op::branch || it.op == Op::select) {
            const std::optional<Fact> key = fact_about(it.operands[0]);
            if (key && (key->number || it.op == Op::branch))
                seen.edge = ir::edge_taken(function, block, key->number.value_or(1));
        } else {
            seen.lasting_size += size_of(function, it);
        }
    }
    return seen;
}

}  // namespace pulo::opt
