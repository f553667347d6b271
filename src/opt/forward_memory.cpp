// Replaces a load by the value that the element is known to hold, and drops a store of what is there already.
// Knowledge flows forward: through joins whose sides agree, past the calls that cannot change it, and into the loops
// that do not. This lets every other pass see through variables; the code generator may still leave a value in its
// global. It makes no phis, which would cost more in registers than they save in loads.
#include <algorithm>

#include "ir/edit.hpp"
#include "ir/ops.hpp"
#include "opt/loops.hpp"
#include "opt/memory.hpp"

namespace pulo::opt {
namespace {

/// Older ones are forgotten, which keeps the work for each instruction bounded.
constexpr std::size_t most_holdings = 24;

/// An element of a global holds a value.
struct Holding {
    GlobalId global{};
    std::optional<ValueId> element;
    ValueId value{};

    bool operator==(const Holding&) const = default;
};

using Holdings = std::vector<Holding>;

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

class Forwarder {
public:
    Forwarder(Function& function, const Context& context)
        : function_(function), context_(context), at_end_(function.blocks.size()) {
        if (has_loops(function)) loops_ = ir::find_loops(function, ir::Dominators(function));
    }

    bool run() {
        for (const BlockId block : function_.blocks.ids()) {
            at_end_[block] = on_entry(block);
            for (const ValueId value : function_.blocks[block].code) visit(value, at_end_[block]);
        }
        replaced_.apply(function_);
        return !replaced_.empty();
    }

private:
    Holdings on_entry(BlockId block) const {
        const std::vector<BlockId>& sources = function_.blocks[block].predecessors;
        if (sources.empty()) return {};
        const auto [first, last] = std::minmax_element(sources.begin(), sources.end());
        Holdings common = at_end_[*first];
        for (const BlockId from : sources) {
            if (from == *first || from >= block) continue;
            const Holdings& other = at_end_[from];
            std::erase_if(common,
                          [&](const Holding& it) { return std::find(other.begin(), other.end(), it) == other.end(); });
        }
        if (const std::optional<ir::LoopId> loop = *last >= block ? loops_.innermost[block] : std::nullopt) {
            const IdSet<GlobalId> changing = written_in(function_, loops_.all[*loop].blocks, context_);
            std::erase_if(common, [&](const Holding& it) { return changing.contains(it.global); });
        }
        return common;
    }

    void visit(ValueId value, Holdings& holdings) {
        Instruction& it = function_.values[value];
        if (it.op == Op::call || it.op == Op::poke) {
            std::erase_if(holdings, [&](const Holding& holding) { return may_write(it, holding.global, context_); });
        }
        if ((it.op != Op::load && it.op != Op::store) || context_.module.globals[it.global].at) return;
        for (ValueId& operand : it.operands) operand = replaced_(operand);
        const Holding now{it.global, ir::index_of(it), it.op == Op::store ? it.operands[0] : value};
        const auto known = std::find_if(holdings.begin(), holdings.end(), [&](const Holding& holding) {
            return holding.global == now.global && holding.element == now.element;
        });
        if (known != holdings.end() && (it.op == Op::load || *known == now)) {
            if (it.op == Op::store || is_worth_forwarding(*known)) replaced_.set(value, known->value);
            return;
        }
        std::erase_if(holdings, [&](const Holding& holding) {
            return it.op == Op::store && holding.global == now.global &&
                   may_be_equal(function_, holding.element, now.element);
        });
        if (holdings.size() == most_holdings) holdings.erase(holdings.begin());
        holdings.push_back(now);
    }

    /// On the VM a single variable is as good as a register.
    bool is_worth_forwarding(const Holding& holding) const {
        return context_.level == Level::full || holding.element || ir::constant_of(function_, holding.value);
    }

    Function& function_;
    const Context& context_;
    ir::Loops loops_;
    Table<BlockId, Holdings> at_end_;
    ir::Replacements replaced_;
};

}  // namespace

bool forward_memory(Function& function, const Context& context) { return Forwarder(function, context).run(); }

}  // namespace pulo::opt
