#include "ir/verify.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ir/evaluate.hpp"
#include "ir/flow.hpp"
#include "ir/ops.hpp"
#include "ir/print.hpp"
#include "ir/uses.hpp"

namespace pulo::ir {
namespace {

struct Signature {
    Type result = Type::none;
    std::vector<Type> operands;
};

class Verifier {
public:
    Verifier(const Module& module, const Function& function)
        : module_(module), function_(function), positions_(function.values.size()) {}

    std::string run() {
        if (function_.blocks.empty() != function_.external.has_value()) return "only an external has no blocks";
        if (function_.external) return {};
        if (!function_.blocks[BlockId::entry].predecessors.empty()) return "the entry has a predecessor";
        for (const BlockId block : function_.blocks.ids()) {
            if (const char* fault = shape_fault(block)) return fmt::format("b{}: {}", index(block), fault);
        }
        const Dominators dominators(function_);
        homes_ = find_homes(function_);
        for (const BlockId block : dominators.order()) {
            for (const ValueId value : function_.blocks[block].code) {
                if (const char* fault = value_fault(value, dominators)) {
                    return fmt::format("`{}` in b{}: {}", print(module_, function_, value), index(block), fault);
                }
            }
        }
        return {};
    }

private:
    const char* shape_fault(BlockId id) {
        const Block& block = function_.blocks[id];
        if (block.code.empty()) return "it is empty";
        Op previous = Op::phi;
        for (std::uint32_t position = 1; const ValueId value : block.code) {
            const Op op = function_.values[value].op;
            if (is_floating(op)) return "it holds a floating value";
            if (op == Op::phi && previous != Op::phi) return "a phi is not at the top";
            if (is_terminator(op) != (position == block.code.size())) return "it must end with its only terminator";
            if (positions_[value] != 0) return "an instruction is in two places";
            positions_[value] = position++;
            previous = op;
        }
        if (previous != Op::select && !block.cases.empty()) return "it has cases but no select";
        const std::size_t exits = previous == Op::leave ? 0 : previous == Op::branch ? 2 : block.cases.size() + 1;
        if (block.successors.size() != exits) return "its successors do not fit its terminator";
        const bool agrees =
            std::all_of(block.successors.begin(), block.successors.end(), [&](BlockId to) { return agree(id, to); }) &&
            std::all_of(block.predecessors.begin(), block.predecessors.end(),
                        [&](BlockId from) { return agree(from, id); });
        return agrees ? nullptr : "the two ends of an edge disagree";
    }

    bool agree(BlockId from, BlockId to) const {
        const std::vector<BlockId>& out = function_.blocks[from].successors;
        const std::vector<BlockId>& in = function_.blocks[to].predecessors;
        return std::count(out.begin(), out.end(), to) == std::count(in.begin(), in.end(), from);
    }

    const char* value_fault(ValueId value, const Dominators& dominators) const {
        const Instruction& instruction = function_.values[value];
        const Signature wanted = signature(instruction, homes_[value]);
        if (instruction.type != wanted.result) return "its type is wrong";
        if (instruction.operands.size() != wanted.operands.size()) return "it has the wrong number of operands";
        if (instruction.op == Op::store && module_.globals[instruction.global].constant) return "it writes a constant";
        for (std::size_t at = 0; at < wanted.operands.size(); ++at) {
            const Instruction& operand = function_.values[instruction.operands[at]];
            if (operand.type != wanted.operands[at] || operand.type == Type::none) return "an operand's type is wrong";
            const char* fault = is_floating(operand.op) ? floating_fault(operand) : order_fault(value, at, dominators);
            if (fault != nullptr) return fault;
        }
        return instruction.op == Op::phi && !agrees_on_twin_edges(value) ? "it differs on twin edges" : nullptr;
    }

    bool agrees_on_twin_edges(ValueId phi) const {
        const std::vector<BlockId>& sources = function_.blocks[homes_[phi]].predecessors;
        const std::vector<ValueId>& operands = function_.values[phi].operands;
        for (std::size_t edge = 0; edge < sources.size(); ++edge) {
            const auto first = std::find(sources.begin(), sources.end(), sources[edge]) - sources.begin();
            if (identity(operands[edge]) != identity(operands[static_cast<std::size_t>(first)])) return false;
        }
        return true;
    }

    /// Equal for operands that must have the same value.
    std::size_t identity(ValueId value) const {
        const Instruction& instruction = function_.values[value];
        return is_floating(instruction.op) ? instruction.number : 0x10000 + index(value);
    }

    const char* floating_fault(const Instruction& operand) const {
        if (operand.op == Op::constant)
            return operand.number > mask_of(operand.type) ? "a constant is too big" : nullptr;
        if (operand.op == Op::address) return module_.globals[operand.global].exposed ? nullptr : "it is not exposed";
        const std::vector<Type>& types = function_.parameters;
        return operand.number < types.size() && types[operand.number] == operand.type ? nullptr : "no such parameter";
    }

    const char* order_fault(ValueId user, std::size_t at, const Dominators& dominators) const {
        const ValueId operand = function_.values[user].operands[at];
        const bool is_phi = function_.values[user].op == Op::phi;
        const BlockId place = is_phi ? function_.blocks[homes_[user]].predecessors[at] : homes_[user];
        if (!dominators.is_reachable(place)) return nullptr;
        if (positions_[operand] == 0) return "an operand is in no block";
        const bool is_late = !is_phi && homes_[operand] == place && positions_[operand] >= positions_[user];
        return is_late || !dominators.dominates(homes_[operand], place) ? "an operand does not dominate it" : nullptr;
    }

    Signature signature(const Instruction& instruction, BlockId block) const {
        const Type type = instruction.type;
        if (is_shift(instruction.op)) return {type, {type, Type::byte}};
        if (is_comparison(instruction.op)) {
            const Type first = instruction.operands.empty() ? type : function_.values[instruction.operands[0]].type;
            return {Type::byte, {first, first}};
        }
        switch (instruction.op) {
            case Op::phi: return {type, std::vector(function_.blocks[block].predecessors.size(), type)};
            case Op::low:
            case Op::high:
            case Op::peek: return {Type::byte, {Type::word}};
            case Op::pair: return {Type::word, {Type::byte, Type::byte}};
            case Op::load:
            case Op::store: return access_signature(instruction);
            case Op::poke: return {Type::none, {Type::byte, Type::word}};
            case Op::call:
                return {module_.functions[instruction.callee].result, module_.functions[instruction.callee].parameters};
            case Op::check: return {Type::none, {Type::word, Type::word}};
            case Op::jump: return {};
            case Op::branch:
            case Op::select: return {Type::none, {Type::byte}};
            case Op::leave: return {Type::none, std::vector(function_.result == Type::none ? 0 : 1, function_.result)};
            default: return {type, {type, type}};
        }
    }

    Signature access_signature(const Instruction& access) const {
        const Global& global = module_.globals[access.global];
        Signature wanted = access.op == Op::load ? Signature{global.type, {}} : Signature{Type::none, {global.type}};
        if (index_type(global) != Type::none) wanted.operands.push_back(index_type(global));
        return wanted;
    }

    const Module& module_;
    const Function& function_;
    Table<ValueId, std::uint32_t> positions_;  ///< from 1 in its block; 0 if in none
    Table<ValueId, BlockId> homes_;
};

}  // namespace

std::string verify(const Module& module, const Function& function) {
    const std::string fault = Verifier(module, function).run();
    return fault.empty() ? fault : fmt::format("{}: {}\n{}", function.name, fault, print(module, function));
}

std::string verify(const Module& module) {
    for (const Global& global : module.globals) {
        if (!global.initial.empty() && global.initial.size() != global.length) {
            return fmt::format("{}: its starting values do not fit its length", global.name);
        }
        for (const Datum& datum : global.initial) {
            if (datum.base && !module.globals[*datum.base].exposed) {
                return fmt::format("{}: it holds the address of a global that is not exposed", global.name);
            }
        }
    }
    for (const Function& function : module.functions) {
        if (std::string fault = verify(module, function); !fault.empty()) return fault;
    }
    return {};
}

}  // namespace pulo::ir
