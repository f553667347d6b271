#include "search/influence.hpp"

#include <algorithm>

#include "ir/flow.hpp"
#include "ir/ops.hpp"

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
            need(memory_reads_, index(id));
            need(index(id), memory_writes_);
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

    Influences influences_on(const std::string& condition) const {
        const std::vector<Bits> demands = demands_of(condition);
        Influences found;
        for (const GlobalId id : module_.globals.ids()) {
            if (demands[index(id)] != 0) found.globals[module_.globals[id].name] = demands[index(id)];
        }
        for (const FunctionId id : module_.functions.ids()) {
            const ir::Function& function = module_.functions[id];
            if (function.external && function.name == "read_keys") found.keys = demands[functions_[id].result];
        }
        return found;
    }

private:
    using Node = std::size_t;  ///< the globals come first
    using Bits = std::uint16_t;
    static constexpr Bits all_bits = 0xFFFF;

    struct Need {
        Node node;
        /// If given, each of these bits needs only the same bit of the node. Otherwise any bit needs all of it.
        std::optional<Bits> bit_for_bit;
    };

    struct FunctionNodes {
        Node runs = 0;  ///< whether it is called
        Node result = 0;
        Node first_parameter = 0;
        Node first_value = 0;
        Node first_block = 0;  ///< whether a block runs

        Node of(ValueId value) const { return first_value + index(value); }
        Node of(BlockId block) const { return first_block + index(block); }
    };

    std::vector<Bits> demands_of(const std::string& condition) const {
        std::vector<std::pair<Node, Bits>> waiting{{root_, all_bits}};
        for (const FunctionId id : module_.functions.ids()) {
            if (module_.functions[id].name == condition) waiting.emplace_back(functions_[id].result, all_bits);
        }
        std::vector<Bits> demands(needs_.size());
        while (!waiting.empty()) {
            const auto [node, bits] = waiting.back();
            waiting.pop_back();
            if ((bits & ~demands[node]) == 0) continue;
            demands[node] |= bits;
            for (const Need& one : needs_[node]) {
                waiting.emplace_back(one.node, one.bit_for_bit ? bits & *one.bit_for_bit : all_bits);
            }
        }
        return demands;
    }

    void need(Node node, Node needed, std::optional<Bits> bit_for_bit = std::nullopt) {
        needs_[node].push_back({needed, bit_for_bit});
    }

    /// The bits of an operand that go, each on its own, into the same bits of the result.
    static std::optional<Bits> bits_passed(const ir::Function& function, const ir::Instruction& instruction,
                                           std::size_t operand) {
        switch (instruction.op) {
            case Op::bit_and: return ir::constant_of(function, instruction.operands[1 - operand]).value_or(all_bits);
            case Op::bit_or:
            case Op::bit_xor:
            case Op::phi:
            case Op::leave:
            case Op::low: return all_bits;
            case Op::store:
            case Op::pair: return operand == 0 ? std::optional(all_bits) : std::nullopt;
            default: return std::nullopt;
        }
    }

    Node add_nodes(std::size_t count) {
        needs_.resize(needs_.size() + count);
        return needs_.size() - count;
    }

    void add_function(const ir::Function& function, const FunctionNodes& nodes) {
        for (const ValueId id : function.values.ids()) {
            const ir::Instruction& value = function.values[id];
            if (value.op == Op::parameter) need(nodes.of(id), nodes.first_parameter + value.number, all_bits);
        }
        for (const BlockId block : ir::block_order(function)) {
            need(nodes.of(block), nodes.runs);
            for (const ValueId id : function.blocks[block].code) add_instruction(function, nodes, block, id);
        }
        add_control(function, nodes);
    }

    void add_instruction(const ir::Function& function, const FunctionNodes& nodes, BlockId block, ValueId id) {
        const ir::Instruction& instruction = function.values[id];
        const Node node = nodes.of(id);
        need(node, nodes.of(block));
        if (instruction.op == Op::call) need(node, functions_[instruction.callee].result, all_bits);
        if (instruction.op == Op::call && !module_.functions[instruction.callee].external) {
            const FunctionNodes& callee = functions_[instruction.callee];
            need(callee.runs, nodes.of(block));
            for (std::size_t at = 0; at < instruction.operands.size(); ++at) {
                need(callee.first_parameter + at, nodes.of(instruction.operands[at]), all_bits);
            }
            return;
        }
        for (std::size_t at = 0; at < instruction.operands.size(); ++at) {
            need(node, nodes.of(instruction.operands[at]), bits_passed(function, instruction, at));
        }
        switch (instruction.op) {
            case Op::load: need(node, index(instruction.global), all_bits); break;
            case Op::store: need(index(instruction.global), node, all_bits); break;
            case Op::peek: need(node, memory_reads_); break;
            case Op::poke: need(memory_writes_, node); break;
            case Op::leave: need(nodes.result, node, all_bits); break;
            case Op::call: add_external_call(module_.functions[instruction.callee], node); break;
            case Op::phi:
                for (const BlockId from : function.blocks[block].predecessors) {
                    need(node, nodes.of(function.blocks[from].code.back()));
                }
                break;
            default: break;
        }
    }

    void add_external_call(const ir::Function& callee, Node call) {
        if (callee.external->waits) need(root_, call);
        if (callee.parameters.empty()) return;
        // Any argument may be an address.
        need(call, memory_reads_);
        need(memory_writes_, call);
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
                    need(nodes.first_block + index(block) - 1, choice);
                }
            }
        }
    }

    const ir::Module& module_;
    Table<FunctionId, FunctionNodes> functions_;
    std::vector<std::vector<Need>> needs_;
    Node root_ = 0;
    Node memory_reads_ = 0;
    Node memory_writes_ = 0;
};

}  // namespace

Influences find_influences(const ir::Module& module, const std::string& condition) {
    return Dependences(module).influences_on(condition);
}

}  // namespace pulo::search
