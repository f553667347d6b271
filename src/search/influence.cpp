#include "search/influence.hpp"

#include <algorithm>

#include "ir/flow.hpp"

namespace pulo::search {
namespace {

using ir::BlockId;
using ir::FunctionId;
using ir::GlobalId;
using ir::Op;
using ir::ValueId;

/// The function's flow backwards, from a new entry to each way out. Block n becomes block n + 1.
/// A loop that never ends gets a way out from its last block.
ir::Function reversed(const ir::Function& function) {
    const auto shifted = [](BlockId block) { return static_cast<BlockId>(index(block) + 1); };
    ir::Function backwards;
    backwards.blocks.resize(function.blocks.size() + 1);
    const auto add_edge = [&](BlockId from, BlockId to) {
        backwards.blocks[from].successors.push_back(to);
        backwards.blocks[to].predecessors.push_back(from);
    };
    const auto add_exit = [&](BlockId block) { add_edge(BlockId::entry, shifted(block)); };
    const std::vector<BlockId> order = ir::block_order(function);
    for (const BlockId block : order) {
        for (const BlockId successor : function.blocks[block].successors) add_edge(shifted(successor), shifted(block));
        if (function.blocks[block].successors.empty()) add_exit(block);
    }
    while (true) {
        const ir::Dominators reach(backwards);
        const auto stuck = std::find_if(order.rbegin(), order.rend(),
                                        [&](BlockId block) { return !reach.is_reachable(shifted(block)); });
        if (stuck == order.rend()) return backwards;
        add_exit(*stuck);
    }
}

/// A graph in which each node leads to those that it depends on.
class Dependences {
public:
    explicit Dependences(const ir::Module& module)
        : module_(module), functions_(module.functions.size()), needs_(module.globals.size()) {
        root_ = add_nodes(1);
        memory_reads_ = add_nodes(1);
        memory_writes_ = add_nodes(1);
        for (const GlobalId id : module.globals.ids()) {
            if (!module.globals[id].exposed || module.globals[id].constant) continue;
            needs_[memory_reads_].push_back(index(id));
            needs_[index(id)].push_back(memory_writes_);
        }
        for (const FunctionId id : module.functions.ids()) {
            const ir::Function& function = module.functions[id];
            functions_[id] = {add_nodes(1), add_nodes(1), add_nodes(function.parameters.size()),
                              add_nodes(function.values.size()), add_nodes(function.blocks.size())};
        }
        for (const FunctionId id : module.functions.ids()) {
            if (!module.functions[id].external) add_function(module.functions[id], functions_[id]);
        }
    }

    std::set<std::string> globals_needed_by(const std::string& condition) const {
        std::vector<Node> waiting{root_};
        for (const FunctionId id : module_.functions.ids()) {
            const std::string& name = module_.functions[id].name;
            if (name == condition) waiting.push_back(functions_[id].result);
        }
        std::vector<bool> needed(needs_.size());
        std::set<std::string> names;
        while (!waiting.empty()) {
            const Node node = waiting.back();
            waiting.pop_back();
            if (needed[node]) continue;
            needed[node] = true;
            if (node < module_.globals.size()) names.insert(module_.globals[static_cast<GlobalId>(node)].name);
            waiting.insert(waiting.end(), needs_[node].begin(), needs_[node].end());
        }
        return names;
    }

private:
    using Node = std::size_t;  ///< the globals come first

    struct FunctionNodes {
        Node runs = 0;  ///< whether it is called
        Node result = 0;
        Node first_parameter = 0;
        Node first_value = 0;
        Node first_block = 0;  ///< whether a block runs

        Node of(ValueId value) const { return first_value + index(value); }
        Node of(BlockId block) const { return first_block + index(block); }
    };

    Node add_nodes(std::size_t count) {
        needs_.resize(needs_.size() + count);
        return needs_.size() - count;
    }

    void add_function(const ir::Function& function, const FunctionNodes& nodes) {
        for (const ValueId id : function.values.ids()) {
            const ir::Instruction& value = function.values[id];
            if (value.op == Op::parameter) needs_[nodes.of(id)].push_back(nodes.first_parameter + value.number);
        }
        for (const BlockId block : ir::block_order(function)) {
            needs_[nodes.of(block)].push_back(nodes.runs);
            for (const ValueId id : function.blocks[block].code) add_instruction(function, nodes, block, id);
        }
        add_control(function, nodes);
    }

    void add_instruction(const ir::Function& function, const FunctionNodes& nodes, BlockId block, ValueId id) {
        const ir::Instruction& instruction = function.values[id];
        const Node node = nodes.of(id);
        needs_[node].push_back(nodes.of(block));
        if (instruction.op == Op::call && !module_.functions[instruction.callee].external) {
            const FunctionNodes& callee = functions_[instruction.callee];
            needs_[node].push_back(callee.result);
            needs_[callee.runs].push_back(nodes.of(block));
            for (std::size_t at = 0; at < instruction.operands.size(); ++at) {
                needs_[callee.first_parameter + at].push_back(nodes.of(instruction.operands[at]));
            }
            return;
        }
        for (const ValueId operand : instruction.operands) needs_[node].push_back(nodes.of(operand));
        switch (instruction.op) {
            case Op::load: needs_[node].push_back(index(instruction.global)); break;
            case Op::store: needs_[index(instruction.global)].push_back(node); break;
            case Op::peek: needs_[node].push_back(memory_reads_); break;
            case Op::poke: needs_[memory_writes_].push_back(node); break;
            case Op::leave: needs_[nodes.result].push_back(node); break;
            case Op::call: add_external_call(module_.functions[instruction.callee], node); break;
            case Op::phi:
                for (const BlockId from : function.blocks[block].predecessors) {
                    needs_[node].push_back(nodes.of(function.blocks[from].code.back()));
                }
                break;
            default: break;
        }
    }

    void add_external_call(const ir::Function& callee, Node call) {
        if (callee.external->waits) needs_[root_].push_back(call);
        if (callee.parameters.empty()) return;
        // Any argument may be an address.
        needs_[call].push_back(memory_reads_);
        needs_[memory_writes_].push_back(call);
    }

    /// A block depends on each branch that has one edge from which it is sure to run, and one from which it is not.
    void add_control(const ir::Function& function, const FunctionNodes& nodes) {
        const ir::Function backwards = reversed(function);
        const ir::Dominators after(backwards);
        for (const BlockId branch : after.order()) {
            if (branch == BlockId::entry) continue;
            const auto original = static_cast<BlockId>(index(branch) - 1);
            const Node choice = nodes.of(function.blocks[original].code.back());
            for (BlockId block : backwards.blocks[branch].predecessors) {
                for (; block != after.parent(branch) && block != BlockId::entry; block = after.parent(block)) {
                    needs_[nodes.first_block + index(block) - 1].push_back(choice);
                }
            }
        }
    }

    const ir::Module& module_;
    Table<FunctionId, FunctionNodes> functions_;
    std::vector<std::vector<Node>> needs_;
    Node root_ = 0;
    Node memory_reads_ = 0;
    Node memory_writes_ = 0;
};

}  // namespace

std::set<std::string> find_influences(const ir::Module& module, const std::string& condition) {
    return Dependences(module).globals_needed_by(condition);
}

}  // namespace pulo::search
